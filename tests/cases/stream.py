# SPDX-License-Identifier: GPL-2.0
"""What PT and SPE traces share: bytes, in AUX buffers."""
ALIGNMENT = 8


def bits(value: int, width: int) -> int:
    if not 0 <= value < 1 << width:
        raise ValueError(f"{value:#x} does not fit in {width} bits")
    return value


def little(value: int, size: int) -> bytes:
    return bits(value, 8 * size).to_bytes(size, "little")


class Stream:
    def __init__(self) -> None:
        self.buffers = [b""]
        self._last_size = 0

    def _put(self, *parts: int | bytes) -> None:
        packet = b"".join(part if isinstance(part, bytes) else little(part, 1) for part in parts)
        self.buffers[-1] += packet
        self._last_size = len(packet)

    def raw(self, *data: bytes) -> None:
        self._put(*data)

    def pad(self, count: int = 1) -> None:
        self._put(bytes(count))

    def buffer(self, *, split: int = 0) -> None:
        """Start another buffer.  With split, that many bytes of the last packet move into it."""
        if split and not 0 < split < self._last_size:
            raise ValueError("split must fall inside the last packet")
        data = self.buffers.pop()
        start, end = len(data) - self._last_size, len(data) - split
        # perf pads a buffer at its end, which must not be the middle of a packet.
        padding = bytes(-end % ALIGNMENT if split else 0)
        self.buffers += [data[:start] + padding + data[start:end], data[end:]]
        self._last_size = 0
