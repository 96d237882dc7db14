# SPDX-License-Identifier: GPL-2.0
"""Unpatched perf reads back what the writer was given."""
import pytest

from perfdata import SAMPLE_ID, Branch, PerfData, Sample, WriteError, add_lbr
from project import run


def words(text):
    return " ".join(text.split())


@pytest.fixture
def data():
    data = PerfData(cpus=4)
    add_lbr(data)
    data.event("other", type=1, sample_type=SAMPLE_ID | Sample.ADDR | Sample.CALLCHAIN |
               Sample.RAW | Sample.WEIGHT)
    data.cpuid("GenuineIntel,6,151,2")
    data.pmu("cpu", 4, {"branches": "32"})
    data.comm(7, 8, "a name")
    data.mmap(7, 0x1000, 0x2000, 0x3000, "/a/file")
    data.fork(9, 9, 7, 8, time=2)
    data.switch(7, 8, 9, 9, time=3, cpu=3)
    data.aux(0x10, 0x20, truncated=True, time=4)
    data.text_poke(0xffffffff81000000, b"\x90", b"\xcc\xcc", time=5)
    data.sample(0x1234, pid=7, tid=8, cpu=2, time=6,
                branches=[Branch(0x10, 0x20, mispred=True, cycles=9)])
    data.sample(0x1235, event=1, pid=7, tid=8, time=7, addr=0xabc, callchain=[0x1235, 0x1300],
                raw=b"12345", rest=(77).to_bytes(8, "little"))
    return data


@pytest.mark.parametrize("pipe", [False, True])
def test_records(stock, data, tmp_path, pipe):
    path = data.write(tmp_path / "perf.data", pipe)
    command = 'cat "$1" | "$0" script -D -i -' if pipe else '"$0" script -D -f -i "$1"'
    dump = words(run("sh", "-c", command, stock, path).stdout)
    for expected in ["PERF_RECORD_COMM: a name:7/8", "[0x1000(0x2000) @ 0x3000]: x /a/file",
                     "PERF_RECORD_FORK(9:9):(7:8)", "OUT next pid/tid: 9/9", "IN prev pid/tid: 7/8",
                     "offset: 0x10 size: 0x20 flags: 0x1", "old len 1 new len 2",
                     "7/8: 0x1234 period: 1", "0000000000000010 -> 0000000000000020 9 cycles M",
                     "addr: 0xabc", "1: 0000000000001300", "weight: 77"]:
        assert expected in dump


def test_features(stock, data, tmp_path):
    data.pmu("cpu_atom", 10, {"branches": "16"})
    header = run(stock, "report", "-f", "--header-only", "-i", data.write(tmp_path / "d")).stdout
    for expected in ["arch : x86_64", "nrcpus online : 4", "cpuid : GenuineIntel,6,151,2",
                     "name = other", "cpu = 4, cpu_atom = 10", "cpu pmu capabilities: branches=32"]:
        assert expected in header
    assert "5.10" in stock.parent.name or "cpu_atom pmu capabilities: branches=16" in header


@pytest.mark.parametrize("spoil, message", [
    (lambda data: data.event("e", colour=1), "unknown attr member colour"),
    (lambda data: data.record("NONSENSE"), "unknown record type"),
    (lambda data: data.record("COMM", {"start": 1}), "COMM has no field start"),
    (lambda data: data.comm(1 << 32, 1, "a"), "pid does not fit in 32 bits"),
    (lambda data: data.comm(1, 1, "a" * 70000), "over the limit"),
    (lambda data: data.sample(0, event=2), "an event that does not exist"),
])
def test_bad_description_keeps_the_old_file(data, tmp_path, spoil, message):
    path = tmp_path / "perf.data"
    path.write_text("old")
    spoil(data)
    with pytest.raises(WriteError, match=message):
        data.write(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"
