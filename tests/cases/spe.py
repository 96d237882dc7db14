# SPDX-License-Identifier: GPL-2.0
"""Arm SPE packets, as in the chapter on sample records of the Arm architecture manual."""
from .stream import Stream, bits, little

NON_SECURE = 1 << 63
ADDRESS_MASK = (1 << 56) - 1


class ArmSpe(Stream):
    NAMES = {name: 1 << bit for bit, name in [
        *enumerate("EXCEPTION RETIRED L1D_ACCESS L1D_REFILL TLB_ACCESS TLB_WALK NOT_TAKEN MISPRED "
                   "LLC_ACCESS LLC_MISS REMOTE_ACCESS ALIGNMENT".split()),
        *enumerate("TXN PARTIAL_PREDICATE EMPTY_PREDICATE".split(), 16)]}

    def _sized(self, header: int, value: int, size: int) -> None:
        if size not in (1, 2, 4, 8):
            raise ValueError("the size is 1, 2, 4 or 8")
        self._put(header | (size.bit_length() - 1) << 4, little(value, size))

    def _code_address(self, index: int, address: int, el: int | None) -> None:
        level = address >> 63 if el is None else bits(el, 2)
        self._put(0xb0 | index, little(NON_SECURE | level << 61 | address & ADDRESS_MASK, 8))

    def pc(self, address: int, *, el: int | None = None) -> None:
        self._code_address(0, address, el)

    def target(self, address: int, *, el: int | None = None) -> None:
        self._code_address(1, address, el)

    def va(self, address: int) -> None:
        self._put(0xb2, little(address, 8))

    def pa(self, address: int) -> None:
        self._put(0xb3, little(NON_SECURE | bits(address, 56), 8))

    def op(self, kind: int, subclass: int) -> None:
        self._put(0x48 | bits(kind, 2), subclass)

    def other(self, *, cond: bool = False) -> None:
        self.op(0, cond)

    def load(self) -> None:
        self.op(1, 0)

    def store(self) -> None:
        self.op(1, 1)

    def branch(self, *, cond: bool = False, indirect: bool = False) -> None:
        self.op(2, indirect << 1 | cond)

    def events(self, *masks: int, size: int = 4) -> None:
        value = 0
        for mask in masks:
            value |= mask
        self._sized(0x42, value, size)

    def source(self, value: int, *, size: int = 1) -> None:
        self._sized(0x43, value, size)

    def latency(self, cycles: int, *, index: int = 0) -> None:
        """index is 0 for the total, 1 for issue and 2 for translation."""
        self._put(0x98 | bits(index, 3), little(cycles, 2))

    def context(self, tid: int, *, index: int = 0) -> None:
        self._put(0x64 | bits(index, 2), little(tid, 4))

    def timestamp(self, ticks: int) -> None:
        self._put(0x71, little(ticks, 8))

    def end(self) -> None:
        self._put(0x01)
