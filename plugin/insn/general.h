/* SPDX-License-Identifier: GPL-2.0 */
#ifndef AUXLENS_INSN_GENERAL_H
#define AUXLENS_INSN_GENERAL_H

#include "tables.h"

/* As auxlens_insn_decode(), for any encoding and any size.  The mode must be valid. */
__attribute__((visibility("hidden"))) int auxlens_decode_general(const uint8_t *code, size_t size,
								 uint64_t ip, unsigned int mode,
								 struct auxlens_insn *insn);

static inline void describe(struct auxlens_insn *insn, unsigned int length,
			    const struct effect *effect)
{
	*insn = (struct auxlens_insn){
		.length = length,
		.op = effect->op,
		.branch = effect->branch,
		.iflag = effect->iflag,
		.tx = effect->tx,
		.flags = effect->flags,
	};
}

#endif /* AUXLENS_INSN_GENERAL_H */
