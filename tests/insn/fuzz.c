// SPDX-License-Identifier: GPL-2.0
/* For libFuzzer: the promises of the headers, on any bytes and in every mode */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <auxlens/insn.h>
#include <auxlens/intel-pt-insn-decoder.h>

#define IP 0xfffffff8

/* Decode from a block of just this size, so that ASan sees a read past either end. */
static int decode_copy(const uint8_t *code, size_t size, unsigned int mode,
		       struct auxlens_insn *insn)
{
	uint8_t *block = malloc(size + !size);
	int length;

	assert(block);
	memcpy(block, code, size);
	length = auxlens_insn_decode(block + !size, size, IP, mode, insn);
	free(block);
	return length;
}

/* Short input takes the general decoder, so this also compares it with the shortcut. */
static void check_cuts(const uint8_t *code, size_t size, unsigned int mode)
{
	static const struct auxlens_insn untouched = { .length = 99 };
	struct auxlens_insn whole = untouched;
	int length = auxlens_insn_decode(code, size, IP, mode, &whole);
	bool invalid = false;

	assert(length && length <= AUXLENS_INSN_MAX_LENGTH && length <= (int)size);
	assert(length > 0 ? whole.length == length : !memcmp(&whole, &untouched, sizeof(whole)));
	assert(length != AUXLENS_INSN_TRUNCATED || size < AUXLENS_INSN_MAX_LENGTH);

	for (int cut = 0; cut <= AUXLENS_INSN_MAX_LENGTH && cut <= (int)size; cut++) {
		struct auxlens_insn part;
		int result = decode_copy(code, cut, mode, &part);

		if (length > 0 && cut >= length)
			assert(result == length && !memcmp(&part, &whole, sizeof(part)));
		else if (length == AUXLENS_INSN_INVALID)
			assert(result == length || (!invalid && result == AUXLENS_INSN_TRUNCATED));
		else
			assert(result == AUXLENS_INSN_TRUNCATED);
		invalid = result == AUXLENS_INSN_INVALID;
	}
}

static void check_walk(const uint8_t *code, size_t size, unsigned int mode)
{
	struct auxlens_insn_run run, expected = { 0 };
	int result = 0;

	while (!result && expected.offset < size) {
		struct auxlens_insn insn;
		int length = auxlens_insn_decode(code + expected.offset, size - expected.offset,
						 IP + expected.offset, mode, &insn);

		if (length < 0) {
			result = length;
		} else if (insn.branch) {
			expected.branch = insn;
			result = 1;
		} else {
			expected.offset += length;
			expected.count++;
		}
	}
	memset(&run, 0xff, sizeof(run));
	assert(auxlens_insn_next_branch(code, size, IP, mode, &run) == result);
	assert(!memcmp(&run, &expected, sizeof(run)));
}

static void check_description(const struct intel_pt_insn *insn, size_t room)
{
	char ours[INTEL_PT_INSN_DESC_MAX] = "", expected[INTEL_PT_INSN_DESC_MAX] = "";
	const char *name = intel_pt_insn_name(insn->op);
	int length;

	if (insn->branch >= INTEL_PT_BR_CONDITIONAL)
		length = snprintf(expected, room, insn->rel ? "%s %+d" : "%s %d", name, insn->rel);
	else
		length = snprintf(expected, room, "%s", name);
	assert(intel_pt_insn_desc(insn, ours, room) == length);
	assert(!memcmp(ours, expected, sizeof(ours)));
}

static void check_perf_interface(const uint8_t *code, size_t size, unsigned int mode)
{
	struct perf_insn dump = { .is64bit = mode == 64 };
	struct auxlens_insn insn;
	struct intel_pt_insn pt;
	int length = auxlens_insn_decode(code, size, IP, mode, &insn), dumped = -1;
	const char *text = dump_insn(&dump, IP, (uint8_t *)code, size, &dumped);

	assert(intel_pt_get_insn(code, size, mode == 64, &pt) == (length < 0 ? -1 : 0));
	assert(arch_is_branch(code, size, mode == 64) == (length < 0 ? -1 : !!insn.branch));
	if (length < 0) {
		assert(!strcmp(text, "<bad>") && dumped == -1);
		return;
	}
	assert(dumped == length && strlen(text) == strlen("insn: ") + 3 * length);
	assert(pt.length == length && !memcmp(pt.buf, code, length) && !pt.emulated_ptwrite);
	assert(pt.op == (insn.op == AUXLENS_OP_UIRET ? INTEL_PT_OP_IRET : insn.op));
	assert(pt.branch == insn.branch && pt.rel == (insn.branch ? insn.rel : 0));
	check_description(&pt, code[size - 1] % INTEL_PT_INSN_DESC_MAX);
}

int LLVMFuzzerTestOneInput(const uint8_t *code, size_t size)
{
	for (unsigned int mode = 16; mode <= 64; mode *= 2) {
		check_cuts(code, size, mode);
		check_walk(code, size, mode);
		if (mode != 16)
			check_perf_interface(code, size, mode);
	}
	return 0;
}
