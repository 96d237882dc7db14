# SPDX-License-Identifier: GPL-2.0
"""The steps of `make recorder` that are written in Python."""
import argparse
import sys
import tempfile
from pathlib import Path

from .kernel import Kernel
from .machine import boot, make_initrd
from .tools import PARTS, RecordError, part

BOOT_TIMEOUT = 600


def kallsyms(work: Path) -> None:
    """Debian's image has no symbols, but the running kernel does."""
    make_initrd(work)
    symbols = boot(work, part("kernel.elf"), "-- symbols", "recorder-kallsyms", BOOT_TIMEOUT)
    (work / "result").write_text(symbols)
    (work / "result").replace(PARTS / "kallsyms")


def planted(work: Path) -> None:
    (work / "result").write_bytes(Kernel().planted_image(work))
    (work / "result").replace(PARTS / "planted.elf")


def main() -> None:
    steps = {"kallsyms": kallsyms, "planted": planted}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=steps)
    step = steps[parser.parse_args().step]
    try:
        with tempfile.TemporaryDirectory(dir=PARTS) as work:
            step(Path(work))
    except (RecordError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
