# SPDX-License-Identifier: GPL-2.0
"""Trace cases: assembly, packets and expected lines.  See Documentation/trace-cases.md."""
from .build import build
from .syntax import CaseError

__all__ = ["CaseError", "build"]
