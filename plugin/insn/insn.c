// SPDX-License-Identifier: GPL-2.0
/* The decoder's two entries */
#include <stdbool.h>

#include "general.h"

static bool is_mode(enum auxlens_insn_mode mode)
{
	return mode == AUXLENS_INSN_MODE_64 || mode == AUXLENS_INSN_MODE_32 ||
	       mode == AUXLENS_INSN_MODE_16;
}

int auxlens_insn_decode(const void *code, size_t size, uint64_t ip, enum auxlens_insn_mode mode,
			struct auxlens_insn *insn)
{
	if (!is_mode(mode))
		return AUXLENS_INSN_BAD_MODE;
	return auxlens_decode_general(code, size, ip, mode, insn);
}

int auxlens_insn_next_branch(const void *code, size_t size, uint64_t ip,
			     enum auxlens_insn_mode mode, struct auxlens_insn_run *run)
{
	*run = (struct auxlens_insn_run){ 0 };
	while (run->offset < size) {
		struct auxlens_insn insn;
		int length = auxlens_insn_decode((const uint8_t *)code + run->offset,
						 size - run->offset, ip + run->offset, mode, &insn);

		if (length < 0)
			return length;
		if (insn.branch) {
			run->branch = insn;
			return 1;
		}
		run->offset += length;
		run->count++;
	}
	return 0;
}
