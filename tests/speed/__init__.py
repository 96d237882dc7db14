# SPDX-License-Identifier: GPL-2.0
"""Benchmark and differential test of perf script.  See Documentation/speed.md."""
