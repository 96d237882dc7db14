# SPDX-License-Identifier: GPL-2.0
"""The file `tasks`: a line each time that a task gets the CPU."""
from pathlib import Path
from typing import NamedTuple

# Further CPUs repeat the first one's trace, with tasks of their own.
PIDS_PER_CPU = 100000


class Turn(NamedTuple):
    tsc: int
    branches_before: int
    pid: int
    tid: int
    comm: str


def read_turns(path: Path, cpu: int = 0) -> list[Turn]:
    turns = []
    for line in path.read_text(errors="replace").split("\n")[:-1]:
        *numbers, comm = line.split(" ", 4)
        tsc, branches, pid, tid = map(int, numbers)
        # The idle task is 0 on every CPU.
        shift = cpu * PIDS_PER_CPU if tid else 0
        turns.append(Turn(tsc, branches, pid + shift, tid + shift, comm))
    return turns
