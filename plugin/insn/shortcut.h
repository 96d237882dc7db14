/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Most of real code is an optional REX, an optional 0F, an opcode and its operands.
 * Which of these are there is close to random, so a decoder that tests for them
 * spends its time on mispredicted branches.  The shortcut has no branch: it shifts
 * the optional bytes away, and looks the rest up.
 *
 * Its callers must have AUXLENS_INSN_MAX_LENGTH bytes, and fall back on the general
 * decoder, which alone reports errors.
 */
#ifndef AUXLENS_INSN_SHORTCUT_H
#define AUXLENS_INSN_SHORTCUT_H

#include <stdbool.h>

#include "general.h"

#define always_inline __attribute__((__always_inline__))
#define noinline __attribute__((noinline))
#define likely(condition) __builtin_expect(!!(condition), 1)

/* With REX, 0F and the longest step, of 11 bytes, these make 15. */
#define SHORTCUT_MAX_PREFIXES 2

struct shortcut {
	unsigned int length;
	int32_t rel;
	const struct outcome *outcome;
};

static inline always_inline uint64_t load_le64(const uint8_t *bytes)
{
	uint64_t value;

	__builtin_memcpy(&value, bytes, sizeof(value));
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	value = __builtin_bswap64(value);
#endif
	return value;
}

/* Hides where a value comes from, lest the compiler merge tests into a branch. */
static inline always_inline uint64_t opaque(uint64_t value)
{
	__asm__ volatile("" : "+r"(value));
	return value;
}

/* A conditional move: @yes if @value is @wanted, and otherwise @no */
static inline always_inline uint64_t choose(uint32_t value, uint32_t wanted, uint64_t yes,
					    uint64_t no)
{
	yes = opaque(yes);
	no = opaque(no);
	return opaque((uint32_t)opaque(value) == wanted ? yes : no);
}

static inline always_inline bool shortcut(const uint8_t *code, bool is_64, bool has_66,
					  struct shortcut *found)
{
	const uint16_t *shapes = auxlens_shapes[(is_64 ? SHORTCUT_64 : SHORTCUT_32) + has_66];
	uint64_t bytes = load_le64(code);
	size_t skipped = 0, first, shape, modrm, step;

	if (is_64) {
		shapes += choose(bytes & 0xf8, 0x48, (SHORTCUT_64_W - SHORTCUT_64) * SHAPES, 0);
		skipped = (bytes & 0xf0) == 0x40;
		bytes = choose(bytes & 0xf0, 0x40, bytes >> 8, bytes);
	}

	/* Looking in both maps is quicker than waiting to know which. */
	first = (uint8_t)bytes;
	shape = choose(first, 0x0f, shapes[256 + (uint8_t)(bytes >> 8)], shapes[first]);
	skipped = opaque(skipped + (first == 0x0f));
	bytes = choose(first, 0x0f, bytes >> 8, bytes);

	/* Mod 0 with a SIB byte that has no base is as long as mod 2. */
	modrm = (uint8_t)(bytes >> 8);
	modrm = choose(bytes & 0x07c700, 0x050400, modrm | 0x80, modrm);
	step = auxlens_steps[shape + modrm];

	found->length = skipped + STEP_LENGTH(step);
	found->outcome = &auxlens_outcomes[STEP_OUTCOME(step)];
	found->rel = ((int8_t)(bytes >> 8) & found->outcome->rel8) |
		     ((int32_t)(bytes >> 8) & found->outcome->rel32);
	return step;
}

/* The same after prefixes, other than LOCK and 67, which have rules of their own */
static inline always_inline bool prefixed_shortcut(const uint8_t *code, bool is_64,
						   struct shortcut *found)
{
	unsigned int count = 0, seen = 0;

	while (count < SHORTCUT_MAX_PREFIXES && auxlens_prefixes[code[count]])
		seen |= auxlens_prefixes[code[count++]];
	if (seen & (SEEN_LOCK | SEEN_67) || !shortcut(code + count, is_64, seen & SEEN_66, found))
		return false;

	found->length += count;
	return true;
}

#endif /* AUXLENS_INSN_SHORTCUT_H */
