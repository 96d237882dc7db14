# SPDX-License-Identifier: GPL-2.0
"""Run every check of every case under this folder."""
from pathlib import Path

import pytest

from cases import build
from cases.checks import read_checks

HERE = Path(__file__).parent
CHECKS = [check for path in sorted(HERE.rglob("*.case")) for check in read_checks(path)]


def runs(bases_of):
    return [pytest.param(check, base, id=f"{check.section.path.relative_to(HERE)}:"
                                         f"{check.section.number}-{base}")
            for check in CHECKS for base in bases_of(check)]


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    done = {}

    def find(check):
        path = check.section.path
        if path not in done:
            folder = tmp_path_factory.mktemp(path.stem)
            done[path] = folder, build(path, folder)
        return done[path]
    return find


@pytest.mark.parametrize("check, name", runs(lambda check: check.bases))
def test_patched(check, name, built, perf_of):
    got, expected = check.compare(perf_of(name), *built(check))
    assert "\n".join(got) == "\n".join(expected)


@pytest.mark.parametrize("check, name", runs(lambda check: check.unpatched_fails))
def test_unpatched_fails(check, name, built, perf_of):
    got, expected = check.compare(perf_of(f"{name}-stock"), *built(check))
    assert got != expected
