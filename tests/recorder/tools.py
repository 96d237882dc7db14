# SPDX-License-Identifier: GPL-2.0
"""Where the recorder's parts are built, and how it runs other programs."""
import subprocess
from pathlib import Path

from project import BUILD

PARTS = BUILD / "recorder"


class RecordError(Exception):
    pass


def part(name: str) -> Path:
    if not (PARTS / name).exists():
        raise RecordError(f"{PARTS / name} is not built: run make recorder")
    return PARTS / name


def tool(*command: str | Path, cwd: Path | None = None, input: str = "") -> str:
    done = subprocess.run(command, cwd=cwd, input=input, capture_output=True, text=True)
    if done.returncode:
        raise RecordError(f"{command[0]} failed:\n{done.stderr[-2000:].rstrip()}")
    return done.stdout
