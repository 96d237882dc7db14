# SPDX-License-Identifier: GPL-2.0
"""A case's sections, and the statements in them.  A statement is a call of a Python method."""
import inspect
import re
import shlex
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SECTIONS = ("config", "code", "kernel", "records", "cpu", "perf")


class CaseError(Exception):
    pass


@dataclass
class Section:
    path: Path
    number: int
    name: str
    argument: str
    lines: list[str] = field(default_factory=list)

    def error(self, message: object, offset: int = 0) -> CaseError:
        return CaseError(f"{self.path}:{self.number + offset}: {message}")


def read_sections(path: Path) -> list[Section]:
    sections: list[Section] = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if header := re.fullmatch(r"\[([a-z]+)(?: +(.*))?\]", line.rstrip()):
            sections.append(Section(path, number, header[1], header[2] or ""))
            if header[1] not in SECTIONS:
                raise sections[-1].error(f"unknown section; choose from {', '.join(SECTIONS)}")
        elif sections:
            sections[-1].lines.append(line)
        elif line.strip() and not line.startswith("#"):
            raise CaseError(f"{path}:{number}: text before the first section")
    return sections


def evaluate(expression: str, names: Mapping[str, int]) -> int:
    """The value of numbers and names joined by + and -."""
    if not re.fullmatch(r"-?[\w.$]+([+-][\w.$]+)*", expression):
        raise ValueError(f"'{expression}' is not a sum of numbers and labels")
    total = 0
    for sign, term in re.findall(r"([+-]?)([\w.$]+)", expression):
        if not term[0].isdigit() and term not in names:
            raise ValueError(f"unknown label '{term}'")
        value = int(term, 0) if term[0].isdigit() else names[term]
        total += -value if sign == "-" else value
    return total


def _statements(line: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(line, posix=True, punctuation_chars=";")
    lexer.whitespace_split = True
    words: list[str] = []
    for word in [*lexer, ";"]:
        if word != ";":
            words.append(word)
        elif words:
            yield words
            words = []


def _convert(word: str, parameter: inspect.Parameter | None, names: Mapping[str, int]) -> Any:
    if parameter and parameter.annotation is str:
        return word
    if parameter and parameter.annotation is bytes:
        return bytes.fromhex(word)
    return evaluate(word, names)


def _call(method: Callable[..., object], words: list[str], names: Mapping[str, int]) -> None:
    signature = inspect.signature(method)
    # A name such as "if" needs an underscore in Python.
    by_name = {name.rstrip("_"): each for name, each in signature.parameters.items()}
    places = [each for each in by_name.values()
              if each.kind in (each.POSITIONAL_OR_KEYWORD, each.VAR_POSITIONAL)]
    positional: list[Any] = []
    keywords: dict[str, Any] = {}
    for word in words:
        key, equals, value = word.partition("=")
        parameter = by_name.get(key)
        if equals and key.isidentifier():
            keywords[parameter.name if parameter else key] = _convert(value, parameter, names)
        elif parameter and parameter.annotation is bool:
            keywords[parameter.name] = True
        else:
            place = places[min(len(positional), len(places) - 1)] if places else None
            positional.append(_convert(word, place, names))
    try:
        signature.bind(*positional, **keywords)
    except TypeError as error:
        raise ValueError(error) from None
    method(*positional, **keywords)


def execute(section: Section, target: object, names: Mapping[str, int]) -> None:
    """Run a section's statements: `tip.pge start bytes=8` is target.tip_pge(start, bytes=8)."""
    for offset, line in enumerate(section.lines, 1):
        try:
            for name, *words in _statements(line):
                method = getattr(target, name.replace(".", "_"), None)
                if name.startswith("_") or not inspect.ismethod(method):
                    raise ValueError(f"unknown statement '{name}'")
                _call(method, words, names)
        except (ValueError, OverflowError) as error:
            raise section.error(error, offset) from None
