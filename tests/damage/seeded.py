# SPDX-License-Identifier: GPL-2.0
"""One trial: a seed picks the damage and the command, and the outcome is judged."""
import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

from .capped import Outcome
from .inputs import COMMANDS, Input
from .recipe import UNFINISHED, invent


@dataclass
class Trial:
    name: str
    recipe: str
    command: str
    outcome: Outcome
    failure: str | None

    def __str__(self) -> str:
        return f"{self.failure}: {self.name}, {self.recipe}, perf {self.command}"


def _unreported_cut(source: Input, recipe: str, outcome: Outcome) -> bool:
    cut = re.fullmatch(f"({UNFINISHED} )?cut=([0-9]+)", recipe)
    # A stream has no end mark.
    if not cut or source.layout.pipe and source.layout.between_records(int(cut[2])):
        return False
    return (outcome.status == 0 or outcome.stderr.count("truncated") != 1
            or f"truncated at offset {cut[2]} " not in outcome.stderr)


def trial(perf: Path, source: Input, seed: int, folder: Path) -> Trial:
    random = Random(f"{source.name} {seed}")
    recipe = invent(source.layout, random)
    command = random.choice(COMMANDS[source.kind])
    outcome = source.read(perf, command, recipe, folder)
    failure = outcome.failure
    if not failure and _unreported_cut(source, recipe, outcome):
        failure = "cut not reported"
    return Trial(source.name, recipe, command, outcome, failure)
