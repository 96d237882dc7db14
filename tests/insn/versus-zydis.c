// SPDX-License-Identifier: GPL-2.0
/*
 * usage: versus-zydis random SEED COUNT	until Zydis has accepted COUNT strings
 *        versus-zydis opcodes			each opcode and ModRM, after common prefixes
 *        versus-zydis elf FILE...		from every byte of the files' code
 *
 * Compare every field of the result with what Zydis says.
 */
#include <err.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "elf-code.h"
#include "zydis-oracle.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define MAX_SHOWN 40

static uint64_t verdicts[VERDICT_NONE + 1], differences;
static uint64_t random_state;

static void show(const char *who, int length, const struct auxlens_insn *insn)
{
	if (length < 0)
		printf("; %s %s", who, auxlens_insn_strerror(length));
	else
		printf("; %s %d %s %s flags=%#x rel=%d target=%#" PRIx64 " if=%s tx=%s", who,
		       length, auxlens_insn_op_name(insn->op),
		       auxlens_insn_branch_name(insn->branch), insn->flags, insn->rel, insn->target,
		       auxlens_insn_iflag_name(insn->iflag), auxlens_insn_tx_name(insn->tx));
}

static bool agrees(const uint8_t *code, size_t size, uint64_t ip, unsigned int mode, int length,
		   const struct auxlens_insn *expected)
{
	struct auxlens_insn insn;
	int ours = auxlens_insn_decode(code, size, ip, mode, &insn);

	if (ours == length && (length < 0 || !memcmp(&insn, expected, sizeof(insn))))
		return true;
	if (differences++ < MAX_SHOWN) {
		printf("%u-bit ", mode);
		for (size_t i = 0; i < size && i < AUXLENS_INSN_MAX_LENGTH; i++)
			printf("%02x", code[i]);
		show("Zydis", length, expected);
		show("ours", ours, &insn);
		putchar('\n');
	}
	return false;
}

static void compare(const uint8_t *code, size_t size, uint64_t ip, unsigned int mode)
{
	struct auxlens_insn expected = { 0 };
	enum verdict verdict = ask_zydis(code, size, ip, mode, &expected);

	verdicts[verdict]++;
	if (verdict == VERDICT_REFUSES && size >= AUXLENS_INSN_MAX_LENGTH)
		agrees(code, size, ip, mode, AUXLENS_INSN_INVALID, &expected);
	/* With no byte to spare, the decoder cannot take its shortcut. */
	if (verdict == VERDICT_ACCEPTS && agrees(code, size, ip, mode, expected.length, &expected))
		agrees(code, expected.length, ip, mode, expected.length, &expected);
}

/* SplitMix64 */
static uint64_t next_random(void)
{
	uint64_t z = random_state += 0x9e3779b97f4a7c15;

	z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
	z = (z ^ z >> 27) * 0x94d049bb133111eb;
	return z ^ z >> 31;
}

/* Uniform bytes seldom get past the one-byte map, so steer three strings in four. */
static void steer(uint8_t *code)
{
	static const uint8_t prefixes[] = { 0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x66,
					    0x67, 0xf0, 0xf2, 0xf3, 0x40, 0x41, 0x48, 0x4f };
	/* The bits to force in the first four bytes, first byte lowest */
	static const struct {
		uint32_t mask, value;
	} escapes[] = {
		{ 0, 0 },
		{ 0xff, 0x0f },
		{ 0xffff, 0x010f },
		{ 0xffff, 0x0f0f },
		{ 0xfdff, 0x380f },
		{ 0xff, 0xc5 },
		{ 0x78ff, 0x78c5 },
		{ 0x1cff, 0x00c4 },
		{ 0x781cff, 0x7800c4 },
		{ 0x781cff, 0x78088f },
		{ 0x0408ff, 0x040062 },
		{ 0x887cc8ff, 0x087cc062 },
	};
	uint64_t dice = next_random();
	unsigned int count = dice & 0x1c ? dice >> 5 & 3 : dice >> 5 & 15;
	unsigned int escape = (dice >> 16) % ARRAY_SIZE(escapes);

	if (!(dice & 3))
		return;
	for (dice = next_random(); count--; dice >>= 4)
		*code++ = prefixes[dice % ARRAY_SIZE(prefixes)];
	for (int i = 0; i < 4; i++)
		code[i] = (code[i] & ~(escapes[escape].mask >> 8 * i)) |
			  escapes[escape].value >> 8 * i;
}

static void compare_random(uint64_t count)
{
	static const unsigned int modes[] = { 64, 64, 32, 16 };

	while (verdicts[VERDICT_ACCEPTS] < count) {
		unsigned int mode = modes[next_random() % ARRAY_SIZE(modes)];
		uint8_t code[24];

		for (size_t i = 0; i < sizeof(code); i++)
			code[i] = next_random();
		steer(code);
		compare(code, sizeof(code), next_random() >> (64 - mode), mode);
	}
}

static void compare_opcodes(const char *start, unsigned int mode)
{
	size_t at = strlen(start);
	uint8_t code[16];

	memset(code, 0x85, sizeof(code));
	for (size_t i = 0; i < at; i++)
		code[i] = start[i];
	for (unsigned int i = 0; i < 1 << 17; i++) {
		code[at] = i >> 9;
		code[at + 1] = i >> 1;
		/* As a SIB byte: with a base, and without */
		code[at + 2] = 0x24 + (i & 1);
		compare(code, sizeof(code), 0x1000, mode);
	}
}

static void compare_all_opcodes(void)
{
	static const char *const starts[] = {
		"",	    "\x66",	"\x67",	    "\xf0",	"\xf2",	    "\xf3",
		"\x48",	    "\x66\x48", "\x0f",	    "\x66\x0f", "\x67\x0f", "\xf0\x0f",
		"\xf2\x0f", "\xf3\x0f", "\x48\x0f", "\xc5\xf8", "\xc5\xfd",
	};

	for (unsigned int mode = 16; mode <= 64; mode *= 2) {
		for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
			compare_opcodes(starts[i], mode);
	}
}

static void compare_code(const struct code *code)
{
	for (size_t at = 0; at < code->size; at++)
		compare(code->bytes + at, code->size - at, code->address + at, 64);
}

int main(int argc, char **argv)
{
	if (argc == 4 && !strcmp(argv[1], "random")) {
		random_state = strtoull(argv[2], NULL, 0);
		compare_random(strtoull(argv[3], NULL, 0));
	} else if (argc == 2 && !strcmp(argv[1], "opcodes")) {
		compare_all_opcodes();
	} else if (argc > 2 && !strcmp(argv[1], "elf")) {
		for (int i = 2; i < argc; i++)
			visit_code(argv[i], compare_code);
	} else {
		errx(2, "usage: versus-zydis random SEED COUNT | opcodes | elf FILE...");
	}
	printf("%" PRIu64 " accepted, %" PRIu64 " refused, %" PRIu64 " without a verdict, %" PRIu64
	       " differences\n",
	       verdicts[VERDICT_ACCEPTS], verdicts[VERDICT_REFUSES], verdicts[VERDICT_NONE],
	       differences);
	return differences != 0;
}
