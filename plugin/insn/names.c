// SPDX-License-Identifier: GPL-2.0
/* The names of the decoder's results */
#include <auxlens/insn.h>

#define NAME(names, index) name_in(names, sizeof(names) / sizeof(*(names)), index)

static const char *name_in(const char *const *names, size_t count, unsigned int index)
{
	return index < count && names[index] ? names[index] : "unknown";
}

const char *auxlens_insn_op_name(enum auxlens_insn_op op)
{
	static const char *const names[] = {
		[AUXLENS_OP_OTHER] = "other",	  [AUXLENS_OP_CALL] = "call",
		[AUXLENS_OP_RET] = "ret",	  [AUXLENS_OP_JCC] = "jcc",
		[AUXLENS_OP_JMP] = "jmp",	  [AUXLENS_OP_LOOP] = "loop",
		[AUXLENS_OP_IRET] = "iret",	  [AUXLENS_OP_INT] = "int",
		[AUXLENS_OP_SYSCALL] = "syscall", [AUXLENS_OP_SYSRET] = "sysret",
		[AUXLENS_OP_VMENTRY] = "vmentry", [AUXLENS_OP_ERETS] = "erets",
		[AUXLENS_OP_ERETU] = "eretu",	  [AUXLENS_OP_UIRET] = "uiret",
	};

	return NAME(names, op);
}

const char *auxlens_insn_branch_name(enum auxlens_insn_branch branch)
{
	static const char *const names[] = {
		[AUXLENS_BRANCH_NONE] = "none",
		[AUXLENS_BRANCH_INDIRECT] = "indirect",
		[AUXLENS_BRANCH_CONDITIONAL] = "conditional",
		[AUXLENS_BRANCH_UNCONDITIONAL] = "unconditional",
	};

	return NAME(names, branch);
}

const char *auxlens_insn_iflag_name(enum auxlens_insn_iflag iflag)
{
	static const char *const names[] = {
		[AUXLENS_IFLAG_KEEPS] = "keeps",
		[AUXLENS_IFLAG_CLEARS] = "clears",
		[AUXLENS_IFLAG_SETS] = "sets",
		[AUXLENS_IFLAG_MAY_CHANGE] = "may-change",
	};

	return NAME(names, iflag);
}

const char *auxlens_insn_tx_name(enum auxlens_insn_tx tx)
{
	static const char *const names[] = {
		[AUXLENS_TX_NONE] = "none",
		[AUXLENS_TX_BEGIN] = "xbegin",
		[AUXLENS_TX_END] = "xend",
		[AUXLENS_TX_ABORT] = "xabort",
	};

	return NAME(names, tx);
}

const char *auxlens_insn_strerror(int error)
{
	static const char *const names[] = {
		[-AUXLENS_INSN_TRUNCATED] = "truncated",
		[-AUXLENS_INSN_INVALID] = "invalid",
		[-AUXLENS_INSN_BAD_MODE] = "bad mode",
	};

	return NAME(names, -(unsigned int)error);
}
