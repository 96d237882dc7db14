/* SPDX-License-Identifier: GPL-2.0 */
#ifndef AUXLENS_INSN_GENERAL_H
#define AUXLENS_INSN_GENERAL_H

#include "tables.h"

#pragma GCC visibility push(hidden)

/* The prefixes of an instruction */
enum seen {
	SEEN_66 = 1 << 0,
	SEEN_67 = 1 << 1,
	SEEN_LOCK = 1 << 2,
	SEEN_REP = 1 << 3,
	SEEN_SEGMENT = 1 << 4,
	SEEN_REX = 1 << 5,
	SEEN_REX2 = 1 << 6,
	SEEN_W = 1 << 7,
};

/* The enum seen of each legacy prefix; 0 for other bytes */
extern const uint8_t auxlens_prefixes[256];

/* As auxlens_insn_decode(), for any encoding and any size.  The mode must be valid. */
int auxlens_decode_general(const uint8_t *code, size_t size, uint64_t ip, unsigned int mode,
			   struct auxlens_insn *insn);

#pragma GCC visibility pop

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
