# SPDX-License-Identifier: GPL-2.0
"""Intel PT packets, as in the chapter "Intel Processor Trace" of the SDM, volume 3."""
from .stream import Stream, bits, little

EXTENDED = 0x02
# IPBytes, by the name that a case gives it: (its value, the size of the payload)
IP_FORMS = {"16": (1, 2), "32": (2, 4), "sext48": (3, 6), "48": (4, 6), "64": (6, 8)}


class IntelPt(Stream):
    NAMES = {
        # CFE types
        "INTR": 1, "IRET": 2, "SMI": 3, "RSM": 4, "SIPI": 5, "INIT": 6, "VMENTRY": 7, "VMEXIT": 8,
        "VMEXIT_INTR": 9, "SHUTDOWN": 10, "UINTR": 12, "UIRET": 13, "SWINTR": 14, "SYSCALL": 15,
        # EVD types
        "PFA": 0, "VMXQ": 1, "VMXR": 2,
        # BBP types
        "GP_REGS": 1, "PEBS_BASIC": 4, "PEBS_MEM": 5, "LBR_0": 8, "LBR_1": 9, "LBR_2": 10,
        "XMM": 16,
    }

    def __init__(self) -> None:
        super().__init__()
        self._item_size = 8

    def _ip(self, opcode: int, address: int | None, form: str) -> None:
        if address is None:
            self._put(opcode)
            return
        if form not in IP_FORMS:
            raise ValueError(f"form is one of {', '.join(IP_FORMS)}")
        code, size = IP_FORMS[form]
        self._put(code << 5 | opcode, little(address, 8)[:size])

    def tip(self, address: int | None = None, *, form: str = "64") -> None:
        self._ip(0x0d, address, form)

    def tip_pge(self, address: int | None = None, *, form: str = "64") -> None:
        self._ip(0x11, address, form)

    def tip_pgd(self, address: int | None = None, *, form: str = "64") -> None:
        self._ip(0x01, address, form)

    def fup(self, address: int | None = None, *, form: str = "64") -> None:
        self._ip(0x1d, address, form)

    def tnt(self, *outcomes: str, long: bool = False) -> None:
        """t for taken and n for not taken, oldest first."""
        letters = "".join(outcomes)
        if not 0 < len(letters) <= 47 or set(letters) - set("tn"):
            raise ValueError("a TNT packet has 1 to 47 of the letters t and n")
        value = int("1" + letters.replace("t", "1").replace("n", "0"), 2)
        if long or len(letters) > 6:
            self._put(EXTENDED, 0xa3, little(value, 6))
        else:
            self._put(value << 1)

    def mode_exec(self, width: int = 64, *, if_: int = 0) -> None:
        if width not in (16, 32, 64):
            raise ValueError("the width is 16, 32 or 64")
        self._put(0x99, bits(if_, 1) << 2 | (width == 32) << 1 | (width == 64))

    def mode_tsx(self, *, intx: bool = False, abort: bool = False) -> None:
        self._put(0x99, 1 << 5 | abort << 1 | intx)

    def psb(self) -> None:
        self._put(bytes([EXTENDED, 0x82]) * 8)

    def psbend(self) -> None:
        self._put(EXTENDED, 0x23)

    def ovf(self) -> None:
        self._put(EXTENDED, 0xf3)

    def stop(self) -> None:
        self._put(EXTENDED, 0x83)

    def tsc(self, value: int) -> None:
        self._put(0x19, little(value, 7))

    def tma(self, ctc: int, fast: int = 0) -> None:
        self._put(EXTENDED, 0x73, little(ctc, 2), 0, little(bits(fast, 9), 2))

    def mtc(self, ctc: int) -> None:
        self._put(0x59, ctc)

    def cyc(self, cycles: int) -> None:
        rest = bits(cycles, 64) >> 5
        packet = [(cycles & 0x1f) << 3 | bool(rest) << 2 | 3]
        while rest:
            packet.append((rest & 0x7f) << 1 | (rest > 0x7f))
            rest >>= 7
        self._put(*packet)

    def cbr(self, ratio: int) -> None:
        self._put(EXTENDED, 0x03, ratio, 0)

    def pip(self, cr3: int, *, nr: bool = False) -> None:
        self._put(EXTENDED, 0x43, little(cr3 >> 5 << 1 | nr, 6))

    def vmcs(self, address: int) -> None:
        self._put(EXTENDED, 0xc8, little(address >> 12, 5))

    def mnt(self, payload: int) -> None:
        self._put(EXTENDED, 0xc3, 0x88, little(payload, 8))

    def ptw(self, payload: int, *, size: int = 8, ip: bool = False) -> None:
        self._put(EXTENDED, ip << 7 | (_word_size(size) == 8) << 5 | 0x12, little(payload, size))

    def exstop(self, *, ip: bool = False) -> None:
        self._put(EXTENDED, ip << 7 | 0x62)

    def mwait(self, hints: int, extensions: int = 0) -> None:
        self._put(EXTENDED, 0xc2, little(hints, 4), little(extensions, 4))

    def pwre(self, cstate: int, substate: int = 0, *, hw: bool = False) -> None:
        self._put(EXTENDED, 0x22, hw << 7, bits(cstate, 4) << 4 | bits(substate, 4))

    def pwrx(self, last: int, deepest: int, wake: int) -> None:
        self._put(EXTENDED, 0xa2, bits(last, 4) << 4 | bits(deepest, 4), bits(wake, 4), bytes(3))

    def bbp(self, type: int, *, size: int = 8) -> None:
        self._item_size = _word_size(size)
        self._put(EXTENDED, 0x63, (size == 4) << 7 | bits(type, 5))

    def bip(self, id: int, value: int) -> None:
        self._put(bits(id, 5) << 3 | 4, little(value, self._item_size))

    def bep(self, *, ip: bool = False) -> None:
        self._put(EXTENDED, ip << 7 | 0x33)

    def cfe(self, type: int, vector: int = 0, *, ip: bool = False) -> None:
        self._put(EXTENDED, 0x13, ip << 7 | bits(type, 5), vector)

    def evd(self, type: int, payload: int) -> None:
        self._put(EXTENDED, 0x53, bits(type, 6), little(payload, 8))

    def trig(self, triggers: int, *, ip: bool = False, multiple: bool = False,
             count: int | None = None) -> None:
        self._put(0xd9, ip << 7 | (count is not None) << 6 | multiple << 5, triggers,
                  b"" if count is None else little(count, 2))


def _word_size(size: int) -> int:
    if size not in (4, 8):
        raise ValueError("the size is 4 or 8")
    return size
