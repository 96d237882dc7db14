# SPDX-License-Identifier: GPL-2.0
"""5.10 writes the event_trace capability.  A software event in a mock sysfs poses as Intel PT."""
import platform
from pathlib import Path

import pytest

from project import run

# The terms go to config1, which the software PMU ignores.
PMU = {"type": "1", "format/tsc": "config1:10", "format/noretcomp": "config1:11",
       "format/mtc": "config1:9", "format/cyc": "config1:1", "format/mtc_period": "config1:14-17"}


@pytest.mark.parametrize("capability,stored", [("1", "1"), ("0", "0"), (None, "0")])
def test_capability_is_recorded(perf_of, tmp_path, capability, stored):
    perf, data = perf_of("5.10"), tmp_path / "perf.data"
    if platform.machine() != "x86_64":
        pytest.skip("only an x86 perf records Intel PT")
    if run(perf, "record", "-e", "dummy:u", "-o", data, "true", check=False).returncode:
        pytest.skip("perf_event_open is not allowed here")

    for name, text in (PMU | ({"caps/event_trace": capability} if capability else {})).items():
        path = tmp_path / "sys/bus/event_source/devices/intel_pt" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n")
    (tmp_path / "sys/devices").symlink_to("/sys/devices")
    run("cc", "-shared", "-fPIC", "-D_GNU_SOURCE", Path(__file__).with_name("fake-aux.c"),
        "-o", tmp_path / "fake-aux.so")
    run(perf, "record", "-N", "-e", "intel_pt/config=9/u", "-o", data, "true",
        env={"SYSFS_PATH": str(tmp_path / "sys"), "LD_PRELOAD": str(tmp_path / "fake-aux.so")})

    for reader in (perf, perf_of("6.12-stock")):
        assert f"Cap Event Trace     {stored}\n" in run(reader, "report", "-D", "-i", data).stdout
