# SPDX-License-Identifier: GPL-2.0
"""APX, AVX10.2, FRED and USER_MSR, which Zydis 4 lacks, against LLVM and a new objdump."""
import ctypes
import random
import re

import pytest

from insn import INVALID, OBJDUMP, OPS, decode
from insn.mnemonics import op_of
from project import run

TRIES = 50_000
PREFIXES = bytes.fromhex("262e363e64656667f0f2f3")
ESCAPES = bytes.fromhex("0f628fc4c5d5")


def rex2(rng):
    return rng.choice([b"", b"\x66", b"\x67", b"\xf2", b"\xf3"]) + b"\xd5"


def jmpabs(rng):
    return bytes([0xd5, rng.getrandbits(8) & 0x77, 0xa1])


def group_7(rng):
    return bytes([rng.choice([0x66, 0xf2, 0xf3]), 0x0f, 0x01, rng.randrange(0xc0, 0x100)])


def vex(rng):
    return bytes([0xc4, rng.getrandbits(3) << 5 | rng.choice([1, 2, 3, 5, 7]),
                  rng.getrandbits(8) | rng.choice([0, 0x78])])


def evex(rng, maps=(1, 2, 3, 5, 6, 7)):
    return bytes([0x62, rng.getrandbits(5) << 3 | rng.choice(maps),
                  rng.getrandbits(8) | rng.choice([0, 0x7c]),
                  rng.choice([0x08, 0x0c, 0x18, 0x48, rng.getrandbits(8)])])


def apx(rng):
    return evex(rng, maps=[4])


def msr(rng):
    start = rng.choice([[0xc4, 0xe7, 0x78 + rng.randrange(4)],
                        [0x62, 0xf7, 0x7c + rng.randrange(4), 0x08]])
    return bytes([*start, rng.randrange(0xf0, 0x100), rng.randrange(0xc0, 0xc8)])


def llvm(codes, folder):
    """The length and text of each string's first instruction; a length of 0 if invalid."""
    library = ctypes.CDLL("libLLVM-22.so")
    for part in "TargetInfo", "TargetMC", "Disassembler":
        getattr(library, f"LLVMInitializeX86{part}")()
    library.LLVMCreateDisasm.restype = ctypes.c_void_p
    context = library.LLVMCreateDisasm(b"x86_64", None, 0, None, None)
    disassemble = library.LLVMDisasmInstruction
    disassemble.argtypes = [ctypes.c_void_p, ctypes.c_char_p, ctypes.c_uint64, ctypes.c_uint64,
                            ctypes.c_char_p, ctypes.c_size_t]
    text = ctypes.create_string_buffer(256)
    return [(disassemble(context, code, len(code), 0, text, len(text)), text.value.decode())
            for code in codes]


def objdump_of(codes, folder):
    # objdump starts afresh at each symbol.
    run("as", "-o", folder / "codes.o", input="".join(
        f"s{i}: .byte {','.join(map(str, code))}\n" for i, code in enumerate(codes)))
    listing = run(OBJDUMP, "-dz", "-M", "intel64", "--insn-width=15", folder / "codes.o").stdout
    return [(0 if re.search(r"\bbad\b|^\.byte", text) else len(code.split()), text)
            for code, text in re.findall(r">:\n.*?\t(.*)\t(.*)", listing)]


def objdump(codes, folder):
    if "jmpabs" not in objdump_of([bytes.fromhex("d500a1") + bytes(8)], folder)[0][1]:
        pytest.skip("this objdump is older than APX: set OBJDUMP to that of binutils 2.43 or later")
    return objdump_of(codes, folder)


def is_reserved_after_rex2(code):
    """By the APX specification these raise #UD.  LLVM decodes them, and objdump the escapes."""
    start, payload, opcode = code.lstrip(PREFIXES)[:3]
    if start != 0xd5:
        return False
    if payload & 0x80:
        return opcode >> 4 in (3, 8) or opcode in (0x0e, 0x0f)
    return opcode >> 4 in (4, 7, 0xa, 0xe) or opcode in PREFIXES + ESCAPES


def explanation(oracle, code, length, text):
    """Why the oracle is wrong, where it differs from us."""
    ours = decode(code)[0]
    if ours == INVALID and is_reserved_after_rex2(code):
        return "reserved"
    if code[0] in b"\x66\xf2\xf3" and re.search(r"vmlaunch|vmresume|vmread", text):
        return "the SDM allows these no such prefix"
    if oracle is llvm and re.search(r"\W\(%r(21|29)", text) and ours in (length + 4, INVALID):
        return "LLVM takes mod 0 with SIB base 5 for R21 or R29; it means a displacement"
    return None


@pytest.mark.parametrize("oracle", [llvm, objdump])
@pytest.mark.parametrize("start, tries", [
    (rex2, TRIES), (vex, TRIES), (evex, 2 * TRIES), (apx, TRIES), (jmpabs, 500), (group_7, 2000),
    (msr, 2000)])
def test_random_strings(oracle, start, tries, tmp_path):
    rng = random.Random(1)
    codes = [(start(rng) + rng.randbytes(15))[:15] for _ in range(tries)]
    agreed, differences = 0, []
    for code, (length, text) in zip(codes, oracle(codes, tmp_path), strict=True):
        if not length or not op_of(text):
            continue
        ours, insn = decode(code)
        if (ours, OPS[insn.op]) == (length, op_of(text)):
            agreed += 1
        elif not explanation(oracle, code, length, text):
            differences.append(f"{code.hex()}: {length} {text.strip()}: ours {ours}")
    assert not differences, "\n".join(differences[:40])
    assert agreed > tries / 50
