# SPDX-License-Identifier: GPL-2.0
"""The [perf ...] sections of a case: a command line, and what it must print."""
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from project import BASES, run

from .syntax import Section, evaluate, read_sections

ANYTHING = "{*}"


def _squeeze(line: str) -> str:
    return " ".join(line.split())


def _matches(expected: str, line: str) -> bool:
    return bool(re.fullmatch(".*".join(map(re.escape, expected.split(ANYTHING))), line))


@dataclass
class Check:
    section: Section
    lines: list[str] = field(default_factory=list)
    bases: list[str] = field(default_factory=lambda: list(BASES))
    unpatched_fails: list[str] = field(default_factory=list)
    grep: str = ""
    stderr: list[str] = field(default_factory=list)
    status: int = 0

    def _fill(self, text: str, labels: Mapping[str, int]) -> str:
        try:
            return re.sub(r"\{([\w.$+-]+)\}", lambda m: f"{evaluate(m[1], labels):x}", text)
        except ValueError as error:
            raise self.section.error(error) from None

    def compare(self, perf: Path, folder: Path,
                labels: Mapping[str, int]) -> tuple[list[str], list[str]]:
        """Run perf on a built case.  Returns what it did and what it should: equal if it passes."""
        command, *options = shlex.split(self._fill(self.section.argument, labels))
        done = run(perf, command, "-f", "-i", "perf.data", "--symfs", folder / "symfs", *options,
                   check=False, cwd=folder, timeout=60)
        got = [line for line in map(_squeeze, done.stdout.splitlines())
               if line and re.search(self.grep, line)]
        expected = [self._fill(line, labels) for line in self.lines]
        for index, (pattern, line) in enumerate(zip(expected, got)):
            if _matches(pattern, line):
                expected[index] = line
        said = _squeeze(done.stderr)
        for text in (self._fill(text, labels) for text in self.stderr):
            if text not in said:
                expected.append(f"on stderr: {text}")
                got.append(f"on stderr: {said}")
        if done.returncode != self.status:
            expected.append(f"exit status {self.status}")
            got.append(f"exit status {done.returncode}: {said}")
        return got, expected


def _read_bases(text: str) -> list[str]:
    if not text or set(text.split()) - set(BASES):
        raise ValueError(f"the bases are {', '.join(BASES)}")
    return text.split()


def _read_option(check: Check, name: str, value: str) -> None:
    if name == "@bases":
        check.bases = _read_bases(value)
    elif name == "@unpatched-fails":
        check.unpatched_fails = _read_bases(value)
    elif name == "@grep":
        check.grep = value
    elif name == "@stderr":
        check.stderr.append(value)
    elif name == "@status":
        check.status = int(value)
    else:
        raise ValueError(f"unknown option {name}")


def read_checks(path: Path) -> list[Check]:
    checks = [Check(section) for section in read_sections(path) if section.name == "perf"]
    for check in checks:
        for offset, line in enumerate(map(_squeeze, check.section.lines), 1):
            if line.startswith("@"):
                name, _, value = line.partition(" ")
                try:
                    _read_option(check, name, value)
                except ValueError as error:
                    raise check.section.error(error, offset) from None
            elif line and not line.startswith("#"):
                check.lines.append(line)
    return checks
