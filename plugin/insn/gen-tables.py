# SPDX-License-Identifier: GPL-2.0
"""usage: gen-tables.py opcodes.txt > tables.c

Write the decoder's tables, as tables.h declares them.
"""
import functools
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, TypeVar

T = TypeVar("T")

MODRM_WORDS = {"modrm", "mem", "reg", "nomod"}
FLAG_WORDS = MODRM_WORDS | {"lock", "no64", "only64", "norex2"}
PREFIX_WORDS = {"np", "66", "f3", "f2"}
RELATIVE_WORDS = {"rel8", "relz", "near"}
TARGET_WORDS = RELATIVE_WORDS | {"ptr", "abs64"}
IMMEDIATE_WORDS = TARGET_WORDS | {"ib", "iw", "iwb", "id", "iz", "iv", "moffs", "suffix"}


@dataclass(frozen=True)
class Effect:
    op: str = "other"
    branch: str = "none"
    iflag: str = "keeps"
    tx: str = "none"
    flags: tuple[str, ...] = ()


@dataclass(frozen=True)
class Row:
    flags: frozenset[str]
    regs: int
    modrm: int
    prefix: str
    immediate: str
    effect: Effect


Forms = tuple[Row, ...]
Maps = dict[str, list[Forms]]


def numbers(text: str) -> list[int]:
    """The numbers of a list such as "00-03,08"."""
    ranges = [part.split("-") for part in text.split(",")]
    return [n for ends in ranges for n in range(int(ends[0], 16), int(ends[-1], 16) + 1)]


def parse_effect(words: set[str]) -> Effect:
    values = dict(word.split("=") for word in words if "=" in word)
    flags = [name for name, causes in (("has_target", TARGET_WORDS), ("far", {"far"}),
                                       ("relative", RELATIVE_WORDS)) if words & causes]
    branch = values.pop("branch", "indirect" if "op" in values else "none")
    effect = Effect(values.pop("op", "other"), branch, values.pop("if", "keeps"),
                    values.pop("tx", "none"), tuple(flags))
    if values:
        raise ValueError(f"unknown keys {sorted(values)}")
    return effect


# The effects that real code is full of, each with its displacement.  Sixteen would fit.
OUTCOMES = [(parse_effect(set(words.split())), rel) for rel, words in [
    ("", ""),
    ("", "op=call"),
    ("", "op=jmp"),
    ("", "op=ret"),
    ("", "op=int if=may_change"),
    ("", "op=syscall if=may_change"),
    ("rel8", "rel8 op=jcc branch=conditional"),
    ("near", "near op=jcc branch=conditional"),
    ("rel8", "rel8 op=jmp branch=unconditional"),
    ("near", "near op=jmp branch=unconditional"),
    ("near", "near op=call branch=unconditional"),
]]
# The mode and the operand size of each enum shortcut_size
SHORTCUT_SIZES = {"32": (32, 4), "32_66": (32, 2), "64": (64, 4), "64_66": (64, 2),
                  "64_W": (64, 8), "64_66_W": (64, 8)}


def parse_row(selector: str, words: set[str]) -> tuple[list[int], Row]:
    unknown = {word for word in words if "=" not in word}
    unknown -= FLAG_WORDS | PREFIX_WORDS | IMMEDIATE_WORDS | {"far"}
    if unknown:
        raise ValueError(f"unknown words {sorted(unknown)}")
    selector, _, modrm = selector.partition(":")
    opcodes, _, regs = selector.partition("/")
    (prefix,) = words & PREFIX_WORDS or {"any"}
    (immediate,) = words & IMMEDIATE_WORDS or {"none"}
    flags = words & FLAG_WORDS | ({"modrm"} if words & MODRM_WORDS else set())
    return numbers(opcodes), Row(frozenset(flags), sum(1 << n for n in numbers(regs or "0-7")),
                                 int(modrm or "0", 16), prefix, immediate, parse_effect(words))


def parse(path: Path) -> Maps:
    maps: Maps = {}
    current: list[Forms] = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        words = line.partition("#")[0].split()
        try:
            if words and words[0] == "map":
                current = maps.setdefault(words[1], [()] * 256)
            elif words:
                opcodes, row = parse_row(words[0], set(words[1:]))
                for opcode in opcodes:
                    current[opcode] += (row,)
                    if len({"modrm" in form.flags for form in current[opcode]}) > 1:
                        raise ValueError(f"the rows of {opcode:02x} disagree on ModRM")
        except (ValueError, IndexError) as error:
            sys.exit(f"{path}:{number}: {error}")
    return maps


def unique(items: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(items))


def constants(prefix: str, names: Iterable[str]) -> str:
    return " | ".join(prefix + name.upper() for name in sorted(names)) or "0"


def braces(values: Iterable[object]) -> str:
    return "{ " + ", ".join(str(value) for value in values) + " }"


def define(declaration: str, lines: Iterable[str]) -> None:
    print(f"\nconst {declaration} = {{")
    for line in lines:
        print(f"\t{line},")
    print("};")


def fields(effect: Effect) -> list[str]:
    return [constants("AUXLENS_OP_", [effect.op]), constants("AUXLENS_BRANCH_", [effect.branch]),
            constants("AUXLENS_IFLAG_", [effect.iflag]), constants("AUXLENS_TX_", [effect.tx]),
            constants("AUXLENS_INSN_", effect.flags)]


def write_maps(maps: Maps, effects: list[Effect]) -> None:
    rows = ["{ 0 }"]
    first: dict[Forms, int] = {(): 0}
    for forms in unique(forms for opcodes in maps.values() for forms in opcodes if forms):
        first[forms] = len(rows)
        rows += [braces([constants("ROW_", row.flags), hex(row.regs), hex(row.modrm),
                         constants("PREFIX_", [row.prefix]), constants("IMM_", [row.immediate]),
                         effects.index(row.effect), int(i == len(forms))])
                 for i, row in enumerate(forms, 1)]
    define("struct row auxlens_rows[]", rows)
    define("uint8_t auxlens_maps[MAP_COUNT][256]",
           (f"[MAP_{name.upper()}] = {braces(first[forms] for forms in opcodes)}"
            for name, opcodes in maps.items()))


def modrm_length(modrm: int) -> int:
    """ModRM, SIB and displacement, unless the SIB byte asks for a displacement itself."""
    mod, base = modrm >> 6, modrm & 7
    return 1 if mod == 3 else 1 + (base == 4) + (4 if mod == 2 or (mod, base) == (0, 5) else mod)


def fits(row: Row, mode: int, modrm: int) -> bool:
    excluded = {"no64" if mode == 64 else "only64", "mem" if modrm >= 0xc0 else "reg"}
    return not row.flags & excluded and bool(
        row.modrm == modrm if row.modrm else row.regs >> (modrm >> 3 & 7) & 1)


def step(forms: Forms, mode: int, operand: int, modrm: int) -> int:
    """An entry of auxlens_steps[], for an operand size in bytes."""
    row = next((row for row in forms if fits(row, mode, modrm)), None)
    sizes = {"none": 0, "ib": 1, "iw": 2, "iwb": 3, "iz": min(operand, 4), "iv": operand}
    if mode == 64 or operand == 4:
        sizes |= {"rel8": 1, "near": 4}
    if not row or row.prefix != "any" or row.immediate not in sizes:
        return 0
    outcome = (row.effect, row.immediate if row.immediate in RELATIVE_WORDS else "")
    if outcome not in OUTCOMES:
        return 0
    length = 1 + sizes[row.immediate]
    if "modrm" in row.flags:
        length += 1 if "nomod" in row.flags else modrm_length(modrm)
    return OUTCOMES.index(outcome) << 4 | length


def write_shortcut(maps: Maps) -> None:
    starts: dict[tuple[int, ...], int] = {}

    @functools.cache
    def shape(forms: Forms, mode: int, operand: int) -> int:
        steps = tuple(step(forms, mode, operand, modrm) for modrm in range(256))
        return starts.setdefault(steps, 256 * len(starts))

    define("uint16_t auxlens_shapes[SHORTCUT_SIZES][SHAPES]",
           (f"[SHORTCUT_{name}] = "
            + braces(shape(forms, mode, operand) for forms in maps["legacy"] + maps["0f"])
            for name, (mode, operand) in SHORTCUT_SIZES.items()))
    define("uint8_t auxlens_steps[]", (", ".join(map(str, steps)) for steps in starts))
    define("struct outcome auxlens_outcomes[]",
           (braces(fields(effect)[:2] + [str(-(rel == "rel8")), str(-(rel == "near")),
                                         braces(fields(effect))]) for effect, rel in OUTCOMES))


def main() -> None:
    maps = parse(Path(sys.argv[1]))
    effects = unique([Effect()] + [row.effect for opcodes in maps.values()
                                   for forms in opcodes for row in forms])
    print('/* Generated from opcodes.txt by gen-tables.py */\n#include "tables.h"')
    define("struct effect auxlens_effects[]", (braces(fields(effect)) for effect in effects))
    write_maps(maps, effects)
    write_shortcut(maps)


if __name__ == "__main__":
    main()
