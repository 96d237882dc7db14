# SPDX-License-Identifier: GPL-2.0
"""What PT and SPE traces share: bytes, in AUX buffers."""


def bits(value: int, width: int) -> int:
    if not 0 <= value < 1 << width:
        raise ValueError(f"{value:#x} does not fit in {width} bits")
    return value


def little(value: int, size: int) -> bytes:
    return bits(value, 8 * size).to_bytes(size, "little")


class Stream:
    def __init__(self) -> None:
        self.buffers = [b""]

    def _put(self, *parts: int | bytes) -> None:
        packet = b"".join(part if isinstance(part, bytes) else little(part, 1) for part in parts)
        self.buffers[-1] += packet

    def raw(self, *data: bytes) -> None:
        self._put(*data)

    def pad(self, count: int = 1) -> None:
        self._put(bytes(count))

    def buffer(self) -> None:
        self.buffers.append(b"")
