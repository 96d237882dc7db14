# SPDX-License-Identifier: GPL-2.0
"""A mistake in a case is reported with its line, and never makes the case pass."""
import pytest

from cases import CaseError, build
from cases.checks import read_checks

START = "[config]\npt\n[code]\nstart: ret\n[cpu 0]\n"
TRACE = START + "psb; tsc 1000; mode.exec; psbend; tip.pge start; tip.pgd\n"
COMMAND = "[perf script --itrace=b -F ip,addr]\n"


@pytest.mark.parametrize("text, message", [
    ("[code]\nnop\n", "needs one of pt, spe and lbr"),
    ("[colour]\n", "case:1: unknown section"),
    ("[config]\npt evnt\n", "case:2: unknown term 'evnt'"),
    ("[config]\npt\n[code]\nnop\nnonsense\n", "case:5: Error"),
    (START + "psb; tpi start\n", "case:6: unknown statement 'tpi'"),
    (START + "tip strat\n", "case:6: unknown label 'strat'"),
    (START + "tsc\n", "case:6: missing a required argument"),
    (START + "mtc 256\n", "case:6: 0x100 does not fit in 8 bits"),
    (START + "[cpu 0]\n", "case:6: each CPU comes once"),
])
def test_mistake(tmp_path, text, message):
    (tmp_path / "a.case").write_text(text)
    with pytest.raises(CaseError, match=message):
        build(tmp_path / "a.case", tmp_path)


@pytest.mark.parametrize("lines, passes", [
    ("0 => {start}\n{start}   => {*}\n", True),
    ("0 => {start}\n", False),
    ("0 => {start+1}\n{start} => 0\n", False),
    ("0 => {start}\n{start} => 0\n{*}\n", False),
    ("@status 1\n0 => {start}\n{start} => 0\n", False),
    ("@stderr a warning\n0 => {start}\n{start} => 0\n", False),
])
def test_comparison(tmp_path, perf_of, lines, passes):
    path = tmp_path / "a.case"
    path.write_text(TRACE + COMMAND + lines)
    check, = read_checks(path)
    got, expected = check.compare(perf_of("6.12-stock"), tmp_path, build(path, tmp_path))
    assert (got == expected) == passes
