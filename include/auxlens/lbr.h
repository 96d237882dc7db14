/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The registers of Intel's architectural Last Branch Records (Arch LBR).
 *
 * Decoding never fails and loses nothing: bits without a meaning go to
 * @other_bits, so that encoding gives the same value back.  Encoding returns 0,
 * or -ERANGE if a field does not fit, and then leaves *value alone.
 */
#ifndef AUXLENS_LBR_H
#define AUXLENS_LBR_H

#include <stdbool.h>
#include <stdint.h>

#include <auxlens/api.h>
#include <auxlens/insn.h>

#ifdef __cplusplus
extern "C" {
#endif

#define AUXLENS_MSR_LBR_CTL 0x14ce
#define AUXLENS_MSR_LBR_DEPTH 0x14cf
#define AUXLENS_MSR_LBR_FROM_0 0x1500
#define AUXLENS_MSR_LBR_TO_0 0x1600
#define AUXLENS_MSR_LBR_INFO_0 0x1200

/* The number of FROM, TO and INFO registers that have an MSR address */
#define AUXLENS_LBR_ENTRIES 32
#define AUXLENS_LBR_COUNTERS 4

enum auxlens_lbr_register {
	AUXLENS_LBR_NO_REGISTER,
	AUXLENS_LBR_CTL,
	AUXLENS_LBR_DEPTH,
	AUXLENS_LBR_FROM,
	AUXLENS_LBR_TO,
	AUXLENS_LBR_INFO,
};

/* Which register is this MSR?  Unless @entry is NULL, it gets the entry's number, or 0. */
AUXLENS_API enum auxlens_lbr_register auxlens_lbr_register_of(uint32_t msr, unsigned int *entry);

/* The branch type in INFO.  6 and 7 are reserved; 8 to 15 all mean "other". */
enum auxlens_lbr_type {
	AUXLENS_LBR_COND = 0,
	AUXLENS_LBR_NEAR_IND_JMP = 1,
	AUXLENS_LBR_NEAR_REL_JMP = 2,
	AUXLENS_LBR_NEAR_IND_CALL = 3,
	AUXLENS_LBR_NEAR_REL_CALL = 4,
	AUXLENS_LBR_NEAR_RET = 5,
	AUXLENS_LBR_OTHER_BRANCH = 8,
};

/* The branches that CTL lets through.  Their order is not that of the types. */
enum auxlens_lbr_filter {
	AUXLENS_LBR_FILTER_COND = 1 << 0,
	AUXLENS_LBR_FILTER_NEAR_REL_JMP = 1 << 1,
	AUXLENS_LBR_FILTER_NEAR_IND_JMP = 1 << 2,
	AUXLENS_LBR_FILTER_NEAR_REL_CALL = 1 << 3,
	AUXLENS_LBR_FILTER_NEAR_IND_CALL = 1 << 4,
	AUXLENS_LBR_FILTER_NEAR_RET = 1 << 5,
	AUXLENS_LBR_FILTER_OTHER_BRANCH = 1 << 6,
};

struct auxlens_lbr_ctl {
	uint64_t other_bits;
	bool enable;
	bool os; /* record at privilege level 0 */
	bool usr; /* record at the other levels */
	bool call_stack;
	uint8_t filter; /* a set of enum auxlens_lbr_filter */
	uint8_t reserved[11];
};

AUXLENS_API void auxlens_lbr_ctl_decode(uint64_t value, struct auxlens_lbr_ctl *ctl);
AUXLENS_API int auxlens_lbr_ctl_encode(const struct auxlens_lbr_ctl *ctl, uint64_t *value);

struct auxlens_lbr_depth {
	uint64_t other_bits;
	uint32_t entries; /* up to 255; a CPU takes the multiples of 8 that its CPUID lists */
	uint8_t reserved[4];
};

AUXLENS_API void auxlens_lbr_depth_decode(uint64_t value, struct auxlens_lbr_depth *depth);
AUXLENS_API int auxlens_lbr_depth_encode(const struct auxlens_lbr_depth *depth, uint64_t *value);

/*
 * FROM and TO hold an address and no flags.  @address_bits is the CPU's linear
 * address width, 48 or 57; 64 takes the value as it is.  Decoding extends the
 * sign, as the CPU does; encoding refuses an address that this would change.
 */
AUXLENS_API uint64_t auxlens_lbr_ip_decode(uint64_t value, unsigned int address_bits);
AUXLENS_API int auxlens_lbr_ip_encode(uint64_t ip, unsigned int address_bits, uint64_t *value);

struct auxlens_lbr_info {
	uint64_t other_bits;
	uint16_t cycles; /* since the entry before, if @cycles_valid; saturates */
	bool cycles_valid;
	bool mispred;
	bool in_tx;
	bool abort;
	uint8_t type; /* enum auxlens_lbr_type, 0 to 15 */
	/* Events on each of the first counters since the entry before; they saturate at 3. */
	uint8_t counters[AUXLENS_LBR_COUNTERS];
	uint8_t reserved[13];
};

AUXLENS_API void auxlens_lbr_info_decode(uint64_t value, struct auxlens_lbr_info *info);
AUXLENS_API int auxlens_lbr_info_encode(const struct auxlens_lbr_info *info, uint64_t *value);

/* The SDM's name in lower case, such as "near_rel_call"; "reserved" for 6, 7 and above 15 */
AUXLENS_API const char *auxlens_lbr_type_name(unsigned int type);

/* The enum auxlens_lbr_filter that selects a type; 0 for a reserved type */
AUXLENS_API unsigned int auxlens_lbr_type_to_filter(unsigned int type);

/* The PERF_BR_* of a type; PERF_BR_UNKNOWN for "other", where only the instruction can tell */
AUXLENS_API unsigned int auxlens_lbr_type_to_perf(unsigned int type);

/* The type for a PERF_BR_*; -1 for PERF_BR_UNKNOWN and for what x86 does not have */
AUXLENS_API int auxlens_lbr_type_from_perf(unsigned int perf_type);

/*
 * The operation and kind of branch that a type stands for.  AUXLENS_LBR_COND
 * gives AUXLENS_OP_JCC, though it covers LOOP too.  Returns false, and sets
 * nothing, for "other" and reserved types.
 */
AUXLENS_API bool auxlens_lbr_type_to_op(unsigned int type, enum auxlens_insn_op *op,
					enum auxlens_insn_branch *branch);

/* The type that the CPU records for an instruction; -1 if it is no branch */
AUXLENS_API int auxlens_lbr_type_from_insn(const struct auxlens_insn *insn);

/* The PERF_BR_* of an instruction, which also tells system calls and returns from events */
AUXLENS_API unsigned int auxlens_lbr_perf_type_from_insn(const struct auxlens_insn *insn);

#ifdef __cplusplus
}
#endif

#endif /* AUXLENS_LBR_H */
