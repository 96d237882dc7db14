/* SPDX-License-Identifier: GPL-2.0 */
#ifndef AUXLENS_TESTS_ZYDIS_ORACLE_H
#define AUXLENS_TESTS_ZYDIS_ORACLE_H

#include <auxlens/insn.h>

enum verdict {
	/* The expected result is filled in. */
	VERDICT_ACCEPTS,
	/* The bytes break a rule that our decoder checks too. */
	VERDICT_REFUSES,
	/* Knights Corner, or an encoding that is unassigned as far as this Zydis knows */
	VERDICT_NONE,
};

/* What auxlens_insn_decode() should give, worked out from Zydis alone */
enum verdict ask_zydis(const uint8_t *code, size_t size, uint64_t ip, unsigned int mode,
		       struct auxlens_insn *expected);

#endif /* AUXLENS_TESTS_ZYDIS_ORACLE_H */
