# SPDX-License-Identifier: GPL-2.0
"""Build a trace case into a folder: perf.data and symfs/."""
import argparse
import sys
from pathlib import Path

from perfdata import WriteError

from . import CaseError, build

parser = argparse.ArgumentParser(prog="python3 -m cases", description=__doc__)
parser.add_argument("case", type=Path)
parser.add_argument("folder", type=Path)
parser.add_argument("--pipe", action="store_true", help="write perf.data in pipe mode")
arguments = parser.parse_args()
try:
    build(arguments.case, arguments.folder, arguments.pipe)
except (CaseError, WriteError, OSError) as error:
    sys.exit(f"error: {error}")
