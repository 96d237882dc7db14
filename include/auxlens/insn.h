/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An x86 decoder for trace tools: how long an instruction is, and what it does
 * to the flow of control, the interrupt flag and a transaction.
 *
 * The functions keep no state, allocate nothing and read only the bytes that
 * they are given, so any thread or signal handler may call them.  Enumerations
 * grow at their end, and reserved fields read as zero until they get a meaning.
 */
#ifndef AUXLENS_INSN_H
#define AUXLENS_INSN_H

#include <stddef.h>
#include <stdint.h>

#include <auxlens/api.h>

#ifdef __cplusplus
extern "C" {
#endif

#define AUXLENS_INSN_MAX_LENGTH 15

/* The default address size of the code segment */
enum auxlens_insn_mode {
	AUXLENS_INSN_MODE_16 = 16,
	AUXLENS_INSN_MODE_32 = 32,
	AUXLENS_INSN_MODE_64 = 64,
};

enum auxlens_insn_error {
	/* The bytes end inside the instruction: try again with more. */
	AUXLENS_INSN_TRUNCATED = -1,
	/* No further bytes can make an instruction of these. */
	AUXLENS_INSN_INVALID = -2,
	/* The mode is not 16, 32 or 64. */
	AUXLENS_INSN_BAD_MODE = -3,
};

enum auxlens_insn_op {
	AUXLENS_OP_OTHER,
	AUXLENS_OP_CALL,
	AUXLENS_OP_RET,
	AUXLENS_OP_JCC, /* and JCXZ */
	AUXLENS_OP_JMP,
	AUXLENS_OP_LOOP,
	AUXLENS_OP_IRET,
	AUXLENS_OP_INT, /* INT n, INT1, INT3, INTO */
	AUXLENS_OP_SYSCALL, /* and SYSENTER */
	AUXLENS_OP_SYSRET, /* and SYSEXIT */
	AUXLENS_OP_VMENTRY, /* VMLAUNCH, VMRESUME */
	AUXLENS_OP_ERETS,
	AUXLENS_OP_ERETU,
	AUXLENS_OP_UIRET,
};

/* What an Intel PT decoder needs in order to follow the instruction */
enum auxlens_insn_branch {
	AUXLENS_BRANCH_NONE,
	/* A TIP packet, or a compressed return.  Far branches and JMPABS are of this kind. */
	AUXLENS_BRANCH_INDIRECT,
	/* A taken or not-taken bit */
	AUXLENS_BRANCH_CONDITIONAL,
	/* Nothing: a relative JMP or CALL */
	AUXLENS_BRANCH_UNCONDITIONAL,
};

/* The effect on RFLAGS.IF, if the instruction completes */
enum auxlens_insn_iflag {
	AUXLENS_IFLAG_KEEPS,
	AUXLENS_IFLAG_CLEARS,
	AUXLENS_IFLAG_SETS,
	AUXLENS_IFLAG_MAY_CHANGE,
};

enum auxlens_insn_tx {
	AUXLENS_TX_NONE,
	AUXLENS_TX_BEGIN,
	AUXLENS_TX_END,
	AUXLENS_TX_ABORT,
};

enum auxlens_insn_flag {
	/* The instruction holds its target: a relative or direct far branch, JMPABS, XBEGIN. */
	AUXLENS_INSN_HAS_TARGET = 1 << 0,
	/* The target is given by @rel. */
	AUXLENS_INSN_RELATIVE = 1 << 1,
	/* A far CALL, JMP or RET */
	AUXLENS_INSN_FAR = 1 << 2,
};

/**
 * struct auxlens_insn - a decoded instruction
 * @target: with AUXLENS_INSN_HAS_TARGET, where it goes (XBEGIN: on an abort); else 0
 * @rel:    with AUXLENS_INSN_RELATIVE, the distance from its end to @target; else 0
 * @length: in bytes, 1 to 15
 * @op:     enum auxlens_insn_op
 * @branch: enum auxlens_insn_branch
 * @iflag:  enum auxlens_insn_iflag
 * @tx:     enum auxlens_insn_tx
 * @flags:  a set of enum auxlens_insn_flag
 */
struct auxlens_insn {
	uint64_t target;
	int32_t rel;
	uint8_t length;
	uint8_t op;
	uint8_t branch;
	uint8_t iflag;
	uint8_t tx;
	uint8_t flags;
	uint8_t reserved[14];
};

/**
 * auxlens_insn_decode() - decode one instruction
 * @code: its bytes
 * @size: how many bytes may be read; 15 always suffice
 * @ip:   its address, as an offset in the code segment; only the target depends on it
 * @mode: 16, 32 or 64
 * @insn: the result, left alone on an error
 *
 * Return: the length, or a negative enum auxlens_insn_error.
 */
AUXLENS_API int auxlens_insn_decode(const void *code, size_t size, uint64_t ip,
				    enum auxlens_insn_mode mode, struct auxlens_insn *insn);

/**
 * struct auxlens_insn_run - straight-line code, and the branch that ends it
 * @count:  the instructions before the place where the walk stopped
 * @offset: their length in bytes, so that the place is at ip + @offset
 * @branch: the branch at that place; all zero if there is none
 */
struct auxlens_insn_run {
	uint64_t count;
	uint64_t offset;
	struct auxlens_insn branch;
};

/**
 * auxlens_insn_next_branch() - walk to the next branch
 * @code: the bytes at @ip
 * @size: how many bytes may be read.  To stop at an address, end the bytes there.
 * @ip:   where to start
 * @mode: 16, 32 or 64
 * @run:  the result, also on an error, where it leads up to the offending instruction
 *
 * Return: 1 at a branch, 0 if the bytes end between two instructions and hold no
 * branch, or a negative enum auxlens_insn_error.
 */
AUXLENS_API int auxlens_insn_next_branch(const void *code, size_t size, uint64_t ip,
					 enum auxlens_insn_mode mode, struct auxlens_insn_run *run);

/* Names in lower case, such as "jcc", "conditional", "clears", "xbegin"; else "unknown" */
AUXLENS_API const char *auxlens_insn_op_name(enum auxlens_insn_op op);
AUXLENS_API const char *auxlens_insn_branch_name(enum auxlens_insn_branch branch);
AUXLENS_API const char *auxlens_insn_iflag_name(enum auxlens_insn_iflag iflag);
AUXLENS_API const char *auxlens_insn_tx_name(enum auxlens_insn_tx tx);

/* "truncated", "invalid" or "bad mode" */
AUXLENS_API const char *auxlens_insn_strerror(int error);

#ifdef __cplusplus
}
#endif

#endif /* AUXLENS_INSN_H */
