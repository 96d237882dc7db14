# SPDX-License-Identifier: GPL-2.0
"""Samples with branch stacks."""
from perfdata import Branch
from perfdata.abi import BranchType


class Lbr:
    NAMES = {kind.name: kind.value for kind in BranchType}

    def __init__(self) -> None:
        self.samples: list[tuple[int, dict[str, int], list[Branch]]] = []

    def sample(self, address: int, **members: int) -> None:
        """Start a sample.  members are any of time, period, pid and tid."""
        self.samples.append((address, members, []))

    def branch(self, source: int, target: int, *, mispred: bool = False, in_tx: bool = False,
               abort: bool = False, predicted: int | None = None, cycles: int = 0, type: int = 0,
               spec: int = 0, new_type: int = 0, priv: int = 0) -> None:
        """Add an entry to the last sample.  The newest comes first, as in perf's output."""
        if not self.samples:
            raise ValueError("a branch needs a sample before it")
        self.samples[-1][2].append(Branch(
            source, target, mispred, None if predicted is None else bool(predicted), in_tx, abort,
            cycles, type, spec, new_type, priv))
