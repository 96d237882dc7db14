# SPDX-License-Identifier: GPL-2.0
"""Turn a section of assembly into an ELF file, with GNU binutils."""
import platform
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .syntax import Section

PAGE = 0x1000
# perf places a kernel by _text.  As an absolute symbol it does not hide the first label.
LINKER_SCRIPT = "_text = {0:#x}; SECTIONS {{ . = {0:#x}; .text : {{ *(.text*) }} _etext = .; }}"


@dataclass
class Code:
    address: int
    size: int
    labels: dict[str, int]


def _tool(section: Section, arch: str, name: str, *arguments: str | Path) -> str:
    program = name if arch == platform.machine() else f"{arch}-linux-gnu-{name}"
    try:
        done = subprocess.run([program, *arguments], capture_output=True, text=True)
    except FileNotFoundError:
        raise section.error(f"{program} is not installed") from None
    if done.returncode:
        raise section.error(f"{program} failed:\n{done.stderr.rstrip()}")
    return done.stdout


def assemble(section: Section, arch: str, address: int, elf: Path) -> Code:
    """Labels that start with .L are returned, but are not symbols of the file."""
    if address % PAGE:
        raise section.error("code must start on a page boundary")
    # Errors and DWARF give the case's own line numbers.
    origin = f'# {section.number + 1} "{section.path.resolve()}"'
    with tempfile.TemporaryDirectory() as name:
        source, script, unlinked = (Path(name) / each for each in ("code.s", "code.lds", "code.o"))
        source.write_text("\n".join([origin, *section.lines, ""]))
        script.write_text(LINKER_SCRIPT.format(address))
        _tool(section, arch, "as", "-g", "--keep-locals", "-o", unlinked, source)
        _tool(section, arch, "ld", "--discard-none", "-z", f"max-page-size={PAGE}", "-e",
              hex(address), "-T", script, "-o", elf, unlinked)
    symbols = (line.split() for line in _tool(section, arch, "nm", "--special-syms", elf)
               .splitlines())
    labels = {words[2]: int(words[0], 16) for words in symbols if len(words) == 3}
    size = labels.pop("_etext") - labels.pop("_text")
    _tool(section, arch, "objcopy", "--discard-locals", "--strip-symbol=_etext", elf)
    return Code(address, size + -size % PAGE, labels)
