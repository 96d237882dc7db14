# SPDX-License-Identifier: GPL-2.0
"""Damage recordings and see how perf takes it.  See Documentation/damaged-recordings.md."""
