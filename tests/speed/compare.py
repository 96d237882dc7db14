# SPDX-License-Identifier: GPL-2.0
"""What "the same bytes" means, given that the series also corrects faults of unpatched perf."""
import re
from itertools import product

FLAGS_WIDTH = 21
_LETTERS = ["".join(letters) for letters in product(("", "x"), ("", "D"), ("", "t"))]
# Unpatched mainline prints "()" for all of these letters, and "jmp" after "tr strt" and "tr end".
_CORRECTED = ([(f" ({letters})", "") for letters in _LETTERS]
              + [(f"  {letters:{FLAGS_WIDTH}} ", "") for letters in _LETTERS if letters]
              + [("tr strt jmp", "tr strt"), ("tr end  jmp", "tr end")])
_BLANKS = [(old.encode(), new.ljust(len(old)).encode()) for old, new in _CORRECTED]
# At the start or end of a trace, it also makes a column with letters too wide.
_TRACE_EDGE = re.compile(rb"tr (?:strt|end ).*")


def comparable(base, lines):
    """Blank what the series corrects in the flags column of whole lines, given as bytes.

    On 6.12 nothing is blanked, and mainline's column is compared with that of 6.12.
    """
    if base == "mainline":
        for old, new in _BLANKS:
            lines = lines.replace(old, new)
        lines = _TRACE_EDGE.sub(lambda match: b" ".join(match[0].split()), lines)
    return lines
