# SPDX-License-Identifier: GPL-2.0
"""A recipe is damage in words: "cut=N" keeps N bytes, "zero=N" blanks all but N bytes, and
"OFFSET=HEX" overwrites bytes at a decimal offset."""
from random import Random

from .layout import DATA_SIZE_OFFSET, Layout

# With a cut in the data, this is what a killed perf record leaves.
UNFINISHED = f"{DATA_SIZE_OFFSET}={bytes(8).hex()}"
EDGE_BYTES = (0, 1, 8, 0x40, 0x7f, 0x80, 0xff)
# A record that takes another's type hands that type's parser nonsense.
RECORD_TYPES = (*range(1, 23), *range(64, 88))


def apply(recipe: str, whole: bytes) -> bytes:
    data = bytearray(whole)
    for step in recipe.split():
        name, value = step.split("=")
        if name == "cut":
            del data[int(value):]
        elif name == "zero":
            data[int(value):] = bytes(len(data) - int(value))
        else:
            new = bytes.fromhex(value)
            data[int(name):int(name) + len(new)] = new
    return bytes(data)


def _offset(layout: Layout, random: Random) -> int:
    """Each kind of part is as likely as any other, however small or rare, and the start of a
    part, where its sizes and counts are, is likelier than the rest."""
    span = random.choice(random.choice(list(layout.parts().values())))
    return random.randrange(span.start, random.choice((span.end, min(span.end, span.start + 48))))


def _change(layout: Layout, random: Random) -> str:
    if random.random() < 0.15:
        return f"{random.choice(layout.records).start}={random.choice(RECORD_TYPES):02x}"
    offset = _offset(layout, random)
    value = random.choice((random.randrange(256), random.choice(EDGE_BYTES),
                           layout.data[offset] ^ 1 << random.randrange(8)))
    return f"{offset}={value:02x}"


def invent(layout: Layout, random: Random) -> str:
    kind = random.choices(("change", "cut", "kill", "zero", "both"), (65, 15, 5, 5, 10))[0]
    end = max(1, _offset(layout, random))
    changes = " ".join(_change(layout, random) for _ in range(random.choice((1, 1, 2, 4))))
    if kind == "kill" and not layout.pipe:
        return f"{UNFINISHED} cut={random.randint(layout.body.start, layout.body.end)}"
    return {"change": changes, "zero": f"zero={end}",
            "both": f"{changes} cut={end}"}.get(kind, f"cut={end}")
