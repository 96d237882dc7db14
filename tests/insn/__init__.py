# SPDX-License-Identifier: GPL-2.0
"""The instruction decoder, for tests in Python."""
import ctypes
import functools
import os

from project import BUILD

PROGRAMS = BUILD / "tests/insn"
OBJDUMP = os.environ.get("OBJDUMP", "objdump")
TRUNCATED, INVALID, BAD_MODE = -1, -2, -3
HAS_TARGET, RELATIVE, FAR = 1, 2, 4
OPS = ("other call ret jcc jmp loop iret int syscall sysret vmentry erets eretu uiret").split()
BRANCHES = ["none", "indirect", "conditional", "unconditional"]


class Insn(ctypes.Structure):
    _fields_ = [("target", ctypes.c_uint64), ("rel", ctypes.c_int32),
                *((name, ctypes.c_uint8) for name in "length op branch iflag tx flags".split()),
                ("reserved", ctypes.c_uint8 * 14)]


class Run(ctypes.Structure):
    _fields_ = [("count", ctypes.c_uint64), ("offset", ctypes.c_uint64), ("branch", Insn)]


@functools.cache
def library():
    loaded = ctypes.CDLL(str(PROGRAMS / "libinsn.so"))
    common = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64, ctypes.c_int]
    loaded.auxlens_insn_decode.argtypes = [*common, ctypes.POINTER(Insn)]
    loaded.auxlens_insn_next_branch.argtypes = [*common, ctypes.POINTER(Run)]
    return loaded


def decode(code, bits=64, ip=0):
    """The return value of auxlens_insn_decode(), and its result."""
    insn = Insn()
    return library().auxlens_insn_decode(code, len(code), ip, bits, insn), insn


def next_branch(code, bits=64, ip=0):
    run = Run()
    return library().auxlens_insn_next_branch(code, len(code), ip, bits, run), run
