# SPDX-License-Identifier: GPL-2.0
"""Where the parts of a whole, little-endian perf.data lie: see perf.data-file-format.txt."""
import struct
from dataclasses import dataclass

FILE_HEADER_SIZE = 104
PIPE_HEADER_SIZE = 16
DATA_SIZE_OFFSET = 48
HEADER_ATTR = 64
HEADER_TRACING_DATA = 66
AUXTRACE = 71
HEADER_FEATURE = 80
# TRACING_DATA, BUILD_ID and AUXTRACE are not sent as feature records.
FILE_ONLY_FEATURES = (1, 2, 18)


@dataclass(frozen=True)
class Span:
    start: int
    end: int


@dataclass(frozen=True)
class Record(Span):
    type: int
    #: Past the AUX or tracing data that follows
    next: int


def _section(data: bytes, offset: int) -> Span:
    start, size = struct.unpack_from("<QQ", data, offset)
    return Span(start, start + size)


class Layout:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.pipe = struct.unpack_from("<Q", data, 8)[0] == PIPE_HEADER_SIZE
        self.features: dict[int, Span] = {}
        self.body = Span(PIPE_HEADER_SIZE, len(data)) if self.pipe else _section(data, 40)
        if not self.pipe:
            bits = int.from_bytes(data[72:FILE_HEADER_SIZE], "little")
            for slot, feature in enumerate(bit for bit in range(256) if bits >> bit & 1):
                self.features[feature] = _section(data, self.body.end + 16 * slot)
        self.records: list[Record] = []
        start = self.body.start
        while start < self.body.end:
            type, _, size = struct.unpack_from("<IHH", data, start)
            width = {AUXTRACE: 8, HEADER_TRACING_DATA: 4}.get(type, 0)
            extra = int.from_bytes(data[start + 8:start + 8 + width], "little")
            self.records.append(Record(start, start + size, type, start + size + extra))
            start += size + extra

    def of_type(self, type: int) -> list[Record]:
        return [record for record in self.records if record.type == type]

    def between_records(self, offset: int) -> bool:
        return any(record.start == offset for record in self.records)

    def parts(self) -> dict[str, list[Span]]:
        """Every kind of part, such as "record 71", with the places where it occurs."""
        parts = {"header": [Span(0, PIPE_HEADER_SIZE if self.pipe else FILE_HEADER_SIZE)]}
        if not self.pipe:
            parts["attributes"] = [_section(self.data, 24)]
            parts["feature table"] = [Span(self.body.end, self.body.end + 16 * len(self.features))]
        for feature, span in self.features.items():
            parts[f"feature {feature}"] = [span]
        for record in self.records:
            parts.setdefault(f"record {record.type}", []).append(record)
            parts.setdefault("record header", []).append(Span(record.start, record.start + 8))
            parts.setdefault("trace", []).append(Span(record.end, record.next))
        filled = {name: [span for span in spans if span.end > span.start]
                  for name, spans in parts.items()}
        return {name: spans for name, spans in filled.items() if spans}

    def as_pipe(self) -> bytes:
        """The same recording, as `perf record -o -` would have sent it."""
        def record(type: int, body: bytes) -> bytes:
            return struct.pack("<IHH", type, 0, 8 + len(body)) + body

        data = self.data
        stream = data[:8] + struct.pack("<Q", PIPE_HEADER_SIZE)
        attrs, (stride,) = _section(data, 24), struct.unpack_from("<Q", data, 16)
        for start in range(attrs.start, attrs.end, stride):
            ids = _section(data, start + stride - 16)
            stream += record(HEADER_ATTR, data[start:start + stride - 16] + data[ids.start:ids.end])
        for feature, span in self.features.items():
            if feature not in FILE_ONLY_FEATURES and 0 < span.end - span.start < 0xff00:
                stream += record(HEADER_FEATURE,
                                 struct.pack("<Q", feature) + data[span.start:span.end])
        return stream + data[self.body.start:self.body.end]
