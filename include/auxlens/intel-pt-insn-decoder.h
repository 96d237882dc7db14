/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf's instruction decoder interface, served by the decoder of <auxlens/insn.h>.
 * Link intel-pt-insn-decoder.o, which needs nothing else, not even libc.
 *
 * The names, values and layouts are those of mainline perf.  This header stands
 * in for two of perf's, intel-pt-insn-decoder.h and dump-insn.h.
 */
#ifndef AUXLENS_INTEL_PT_INSN_DECODER_H
#define AUXLENS_INTEL_PT_INSN_DECODER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <auxlens/api.h>

#ifdef __cplusplus
extern "C" {
#endif

#define INTEL_PT_INSN_DESC_MAX 32
#define INTEL_PT_INSN_BUF_SZ 16
#define MAXINSN 15

enum intel_pt_insn_op {
	INTEL_PT_OP_OTHER,
	INTEL_PT_OP_CALL,
	INTEL_PT_OP_RET,
	INTEL_PT_OP_JCC,
	INTEL_PT_OP_JMP,
	INTEL_PT_OP_LOOP,
	INTEL_PT_OP_IRET, /* and UIRET */
	INTEL_PT_OP_INT,
	INTEL_PT_OP_SYSCALL,
	INTEL_PT_OP_SYSRET,
	INTEL_PT_OP_VMENTRY,
	INTEL_PT_OP_ERETS,
	INTEL_PT_OP_ERETU,
};

enum intel_pt_insn_branch {
	INTEL_PT_BR_NO_BRANCH,
	INTEL_PT_BR_INDIRECT,
	INTEL_PT_BR_CONDITIONAL,
	INTEL_PT_BR_UNCONDITIONAL,
};

struct intel_pt_insn {
	enum intel_pt_insn_op op;
	enum intel_pt_insn_branch branch;
	bool emulated_ptwrite; /* cleared; the caller recognizes the sequence */
	int length;
	int32_t rel; /* of a conditional or unconditional branch; else 0 */
	unsigned char buf[INTEL_PT_INSN_BUF_SZ]; /* the first @length bytes are the instruction */
};

struct machine;
struct thread;

/* dump_insn() reads only @is64bit, and writes only @out. */
struct perf_insn {
	struct thread *thread;
	struct machine *machine;
	uint8_t cpumode;
	bool is64bit;
	int cpu;
	char out[256];
};

/* Decode 64-bit code, or 32-bit code if @x86_64 is 0.  Returns 0, or -1 on any error. */
AUXLENS_API int intel_pt_get_insn(const unsigned char *buf, size_t len, int x86_64,
				  struct intel_pt_insn *intel_pt_insn);

/* 1 for any branch; else 0; -1 on an error.  perf 5.10 asks this. */
AUXLENS_API int arch_is_branch(const unsigned char *buf, size_t len, int x86_64);

/* 1 for a branch that is always taken, direct or not; else 0; -1 on an error */
AUXLENS_API int arch_is_uncond_branch(const unsigned char *buf, size_t len, int x86_64);

/* "insn: 0f 05 " in x->out, and the length in *lenp unless that is NULL; or "<bad>" */
AUXLENS_API const char *dump_insn(struct perf_insn *x, uint64_t ip, uint8_t *inbuf, int inlen,
				  int *lenp);

/* Such as "Jcc" */
AUXLENS_API const char *intel_pt_insn_name(enum intel_pt_insn_op op);

/* Such as "Jcc +12".  Truncates, and returns, as snprintf() does. */
AUXLENS_API int intel_pt_insn_desc(const struct intel_pt_insn *intel_pt_insn, char *buf,
				   size_t buf_len);

/* The PERF_IP_FLAG_* of a branch sample */
AUXLENS_API int intel_pt_insn_type(enum intel_pt_insn_op op);

#ifdef __cplusplus
}
#endif

#endif /* AUXLENS_INTEL_PT_INSN_DECODER_H */
