# SPDX-License-Identifier: GPL-2.0
"""A separate debug file has the symbols, but neither the code nor its offsets."""
import pytest

import cases
from project import run, script

CASE = """[config]
pt
[code]
top: nop
jump: jnz top
[cpu 0]
psb; tsc 1000; mode.exec; psbend; tip.pge top; tnt tt
"""


@pytest.mark.parametrize("place", ["code.dbg", ".debug/code.dbg", "usr/lib/debug/code.debug"])
def test_static_binary(perf, tmp_path, place):
    (tmp_path / "loop.case").write_text(CASE)
    labels = cases.build(tmp_path / "loop.case", tmp_path)
    code, debug = tmp_path / "symfs/code", tmp_path / "symfs" / place
    debug.parent.mkdir(parents=True, exist_ok=True)
    run("objcopy", "--only-keep-debug", code, debug)
    run("objcopy", "--strip-all", f"--add-gnu-debuglink={debug}", code)
    lines = script(perf, tmp_path, "--itrace=be", "-F", "ip,addr,sym").stdout.splitlines()
    top, jump = (f"{labels[name]:x} {name}" for name in ("top", "jump"))
    assert [" ".join(line.split()) for line in lines] == [
        f"0 [unknown] => {top}", f"{jump} => {top}", f"{jump} => {top}"]
