// SPDX-License-Identifier: GPL-2.0
/* The decoder's two entries */
#include "shortcut.h"

static bool is_mode(enum auxlens_insn_mode mode)
{
	return mode == AUXLENS_INSN_MODE_64 || mode == AUXLENS_INSN_MODE_32 ||
	       mode == AUXLENS_INSN_MODE_16;
}

static inline always_inline int report(const struct shortcut *found, uint64_t ip, bool is_64,
				       struct auxlens_insn *insn)
{
	const struct outcome *outcome = found->outcome;
	uint64_t mask = (int64_t)(outcome->rel8 | outcome->rel32);

	describe(insn, found->length, &outcome->effect);
	insn->rel = found->rel;
	insn->target = (ip + found->length + found->rel) & (is_64 ? mask : (uint32_t)mask);
	return found->length;
}

static noinline int decode_rest(const uint8_t *code, size_t size, uint64_t ip,
				enum auxlens_insn_mode mode, struct auxlens_insn *insn)
{
	bool is_64 = mode == AUXLENS_INSN_MODE_64;
	struct shortcut found;

	if (!is_mode(mode))
		return AUXLENS_INSN_BAD_MODE;
	if (size >= AUXLENS_INSN_MAX_LENGTH && mode != AUXLENS_INSN_MODE_16 &&
	    prefixed_shortcut(code, is_64, &found))
		return report(&found, ip, is_64, insn);
	return auxlens_decode_general(code, size, ip, mode, insn);
}

int auxlens_insn_decode(const void *code, size_t size, uint64_t ip, enum auxlens_insn_mode mode,
			struct auxlens_insn *insn)
{
	struct shortcut found;

	if (likely(size >= AUXLENS_INSN_MAX_LENGTH && mode == AUXLENS_INSN_MODE_64 &&
		   shortcut(code, true, false, &found)))
		return report(&found, ip, true, insn);
	return decode_rest(code, size, ip, mode, insn);
}

int auxlens_insn_next_branch(const void *code, size_t size, uint64_t ip,
			     enum auxlens_insn_mode mode, struct auxlens_insn_run *run)
{
	const uint8_t *bytes = code;
	int result = is_mode(mode) ? 0 : AUXLENS_INSN_BAD_MODE;
	size_t count = 0, at = 0;

	while (!result && at < size) {
		struct shortcut found;
		int length;

		if (likely(size - at >= AUXLENS_INSN_MAX_LENGTH && mode == AUXLENS_INSN_MODE_64 &&
			   shortcut(bytes + at, true, false, &found))) {
			length = found.length;
			result = found.outcome != auxlens_outcomes;
			if (result)
				report(&found, ip + at, true, &run->branch);
		} else {
			length = decode_rest(bytes + at, size - at, ip + at, mode, &run->branch);
			result = length < 0 ? length : run->branch.branch != AUXLENS_BRANCH_NONE;
		}
		if (result)
			break;
		at += length;
		count++;
	}
	run->count = count;
	run->offset = at;
	if (result <= 0)
		run->branch = (struct auxlens_insn){ 0 };
	return result;
}
