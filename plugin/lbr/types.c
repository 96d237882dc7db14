// SPDX-License-Identifier: GPL-2.0
/* Branch types: Arch LBR's, perf's and the instruction decoder's */
#include <auxlens/lbr.h>

/* PERF_BR_* of the kernel's ABI; an older <linux/perf_event.h> lacks the last two. */
enum {
	BR_UNKNOWN = 0,
	BR_COND = 1,
	BR_UNCOND = 2,
	BR_IND = 3,
	BR_CALL = 4,
	BR_IND_CALL = 5,
	BR_RET = 6,
	BR_SYSCALL = 7,
	BR_SYSRET = 8,
	BR_ERET = 11,
	BR_IRQ = 12,
};

#define LAST_TYPE 15
#define NEAR_TYPES (AUXLENS_LBR_NEAR_RET + 1)

static const struct {
	const char *name;
	uint8_t filter, perf, op, branch;
} near_types[NEAR_TYPES] = {
	[AUXLENS_LBR_COND] = { "cond", AUXLENS_LBR_FILTER_COND, BR_COND, AUXLENS_OP_JCC,
			       AUXLENS_BRANCH_CONDITIONAL },
	[AUXLENS_LBR_NEAR_IND_JMP] = { "near_ind_jmp", AUXLENS_LBR_FILTER_NEAR_IND_JMP, BR_IND,
				       AUXLENS_OP_JMP, AUXLENS_BRANCH_INDIRECT },
	[AUXLENS_LBR_NEAR_REL_JMP] = { "near_rel_jmp", AUXLENS_LBR_FILTER_NEAR_REL_JMP, BR_UNCOND,
				       AUXLENS_OP_JMP, AUXLENS_BRANCH_UNCONDITIONAL },
	[AUXLENS_LBR_NEAR_IND_CALL] = { "near_ind_call", AUXLENS_LBR_FILTER_NEAR_IND_CALL,
					BR_IND_CALL, AUXLENS_OP_CALL, AUXLENS_BRANCH_INDIRECT },
	[AUXLENS_LBR_NEAR_REL_CALL] = { "near_rel_call", AUXLENS_LBR_FILTER_NEAR_REL_CALL, BR_CALL,
					AUXLENS_OP_CALL, AUXLENS_BRANCH_UNCONDITIONAL },
	[AUXLENS_LBR_NEAR_RET] = { "near_ret", AUXLENS_LBR_FILTER_NEAR_RET, BR_RET, AUXLENS_OP_RET,
				   AUXLENS_BRANCH_INDIRECT },
};

static bool is_other(unsigned int type)
{
	return type >= AUXLENS_LBR_OTHER_BRANCH && type <= LAST_TYPE;
}

const char *auxlens_lbr_type_name(unsigned int type)
{
	if (type < NEAR_TYPES)
		return near_types[type].name;
	return is_other(type) ? "other_branch" : "reserved";
}

unsigned int auxlens_lbr_type_to_filter(unsigned int type)
{
	if (type < NEAR_TYPES)
		return near_types[type].filter;
	return is_other(type) ? AUXLENS_LBR_FILTER_OTHER_BRANCH : 0;
}

unsigned int auxlens_lbr_type_to_perf(unsigned int type)
{
	return type < NEAR_TYPES ? near_types[type].perf : BR_UNKNOWN;
}

int auxlens_lbr_type_from_perf(unsigned int perf_type)
{
	for (int type = 0; type < NEAR_TYPES; type++) {
		if (near_types[type].perf == perf_type)
			return type;
	}
	switch (perf_type) {
	case BR_SYSCALL:
	case BR_SYSRET:
	case BR_ERET:
	case BR_IRQ:
		return AUXLENS_LBR_OTHER_BRANCH;
	default:
		return -1;
	}
}

bool auxlens_lbr_type_to_op(unsigned int type, enum auxlens_insn_op *op,
			    enum auxlens_insn_branch *branch)
{
	if (type >= NEAR_TYPES)
		return false;

	*op = near_types[type].op;
	*branch = near_types[type].branch;
	return true;
}

/* The type that the instruction would have if it were not far */
static int near_type_of(const struct auxlens_insn *insn)
{
	unsigned int op = insn->op == AUXLENS_OP_LOOP ? AUXLENS_OP_JCC : insn->op;

	for (int type = 0; type < NEAR_TYPES; type++) {
		if (near_types[type].op == op && near_types[type].branch == insn->branch)
			return type;
	}
	return AUXLENS_LBR_OTHER_BRANCH;
}

int auxlens_lbr_type_from_insn(const struct auxlens_insn *insn)
{
	if (insn->branch == AUXLENS_BRANCH_NONE)
		return -1;
	return insn->flags & AUXLENS_INSN_FAR ? AUXLENS_LBR_OTHER_BRANCH : near_type_of(insn);
}

unsigned int auxlens_lbr_perf_type_from_insn(const struct auxlens_insn *insn)
{
	switch (insn->op) {
	case AUXLENS_OP_SYSCALL:
		return BR_SYSCALL;
	case AUXLENS_OP_SYSRET:
		return BR_SYSRET;
	case AUXLENS_OP_IRET:
	case AUXLENS_OP_ERETS:
	case AUXLENS_OP_ERETU:
	case AUXLENS_OP_UIRET:
		return BR_ERET;
	default:
		return auxlens_lbr_type_to_perf(near_type_of(insn));
	}
}
