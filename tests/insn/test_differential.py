# SPDX-License-Identifier: GPL-2.0
"""The decoder against Zydis, objdump and the kernel's own vectors."""
import ctypes
import re
import subprocess

import pytest

from insn import BRANCHES, HAS_TARGET, OBJDUMP, OPS, PROGRAMS, decode
from insn.mnemonics import op_of
from project import BUILD, run

PADDING = b"\xcc" * 15


@pytest.fixture(params=["libc", "perf", "kernel"])
def binary(request, perf_of):
    if request.param == "libc":
        return run("cc", "-print-file-name=libc.so.6").stdout.strip()
    if request.param == "perf":
        return perf_of("6.12-stock")
    if not (PROGRAMS / "vmlinux").stat().st_size:
        pytest.skip("no Debian kernel image can be had: see build/logs/insn-kernel.log")
    return PROGRAMS / "vmlinux"


def versus_zydis(*arguments):
    """The number of strings that Zydis accepted."""
    summary = run(PROGRAMS / "versus-zydis", *arguments).stdout
    assert summary.endswith(", 0 differences\n")
    return int(summary.split()[0])


def test_zydis_on_random_strings():
    assert versus_zydis("random", 1, 3_000_000) == 3_000_000


def test_zydis_on_every_opcode():
    assert versus_zydis("opcodes") > 4_000_000


def test_zydis_on_real_code(binary):
    assert versus_zydis("elf", binary) > 1_000_000


def listing(binary):
    """The address, bytes and text of each instruction, but for repeats without a target."""
    seen = set()
    with subprocess.Popen([OBJDUMP, "-d", "-M", "intel64", "--insn-width=15", binary],
                          stdout=subprocess.PIPE, text=True) as objdump:
        for line in objdump.stdout:
            address, _, rest = line.partition(":\t")
            if rest not in seen and "\t" in rest:
                seen.add(rest)
                code, text = rest.split("\t", 1)
                yield int(address, 16), bytes.fromhex(code), text
    assert objdump.returncode == 0


def test_objdump_on_real_code(binary):
    compared, skipped, differences = 0, 0, []
    for address, code, text in listing(binary):
        op = op_of(text)
        # Data among the code, and prefixes that objdump lists on a line of their own
        if not op or "(bad)" in text or text.startswith(".byte"):
            skipped += 1
            continue
        # objdump joins FWAIT to the x87 instruction that follows.
        if code[0] == 0x9b and len(code) > 1:
            code = code[1:]
        length, insn = decode(code + PADDING, ip=address)
        target = re.match(r"(?:\S+ )?(?:j|call|loop|xbegin)\S* +(?:0x)?([0-9a-f]+)\b", text)
        ours = length, OPS[insn.op], insn.target if insn.flags & HAS_TARGET else None
        if ours != (len(code), op, target and int(target[1], 16)):
            differences.append(f"{address:x}: {code.hex()} {text.strip()}: ours {ours}")
        compared += 1
    assert differences[:20] == []
    assert compared > 50_000 and skipped < compared / 1000


@pytest.mark.parametrize("bits", [32, 64])
def test_kernel_vectors(base, stock, bits):
    text = (BUILD / f"{base}-stock/src/tools/perf/arch/x86/tests/insn-x86-dat-{bits}.c").read_text()
    vectors = re.findall(r'\{\{([^}]*)\}, (\d+), (-?\w+), "(\w*)", "(\w*)",\s*"(.*)"', text)
    assert len(vectors) == text.count("{{") > 1000
    differences = []
    for numbers, length, rel, op, branch, source in vectors:
        # The vectors share perf's fault here: UIRET does branch.
        if op_of(source.split("\\t")[1]) == "uiret":
            op, branch = "uiret", "indirect"
        code = bytes(int(number, 16) for number in numbers.replace(",", " ").split())
        expected = int(length), op or "other", branch or "none", ctypes.c_int32(int(rel, 0)).value
        for padding in b"", PADDING:
            length, insn = decode(code + padding, bits)
            ours = length, OPS[insn.op], BRANCHES[insn.branch], insn.rel if insn.branch else 0
            if ours != expected:
                differences.append(f"{source}: ours {ours}")
    assert differences == []
