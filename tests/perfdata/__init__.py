# SPDX-License-Identifier: GPL-2.0
"""Write perf.data files.  See Documentation/trace-cases.md."""
from .abi import Feature, Misc, Sample
from .pmus import Clock, PtConfig, add_arm_spe, add_intel_pt, add_lbr, add_pebs_via_pt
from .writer import KERNEL_START, SAMPLE_ID, Branch, PerfData, WriteError

__all__ = ["KERNEL_START", "SAMPLE_ID", "Branch", "Clock", "Feature", "Misc", "PerfData",
           "PtConfig", "Sample", "WriteError", "add_arm_spe", "add_intel_pt", "add_lbr",
           "add_pebs_via_pt"]
