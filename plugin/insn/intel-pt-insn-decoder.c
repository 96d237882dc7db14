// SPDX-License-Identifier: GPL-2.0
/* perf's interface to the decoder */
#include <auxlens/intel-pt-insn-decoder.h>

#include "shortcut.h"

#define SAME(ours, perfs) _Static_assert((int)(ours) == (int)(perfs), #ours)

SAME(AUXLENS_OP_ERETU, INTEL_PT_OP_ERETU);
SAME(AUXLENS_BRANCH_UNCONDITIONAL, INTEL_PT_BR_UNCONDITIONAL);

/* perf's PERF_IP_FLAG_* */
enum {
	IP_BRANCH = 1 << 0,
	IP_CALL = 1 << 1,
	IP_RETURN = 1 << 2,
	IP_CONDITIONAL = 1 << 3,
	IP_SYSCALLRET = 1 << 4,
	IP_INTERRUPT = 1 << 6,
	IP_VMENTRY = 1 << 11,
};

static const struct {
	char name[8];
	int flags;
} ops[] = {
	[INTEL_PT_OP_OTHER] = { "Other", 0 },
	[INTEL_PT_OP_CALL] = { "Call", IP_BRANCH | IP_CALL },
	[INTEL_PT_OP_RET] = { "Ret", IP_BRANCH | IP_RETURN },
	[INTEL_PT_OP_JCC] = { "Jcc", IP_BRANCH | IP_CONDITIONAL },
	[INTEL_PT_OP_JMP] = { "Jmp", IP_BRANCH },
	[INTEL_PT_OP_LOOP] = { "Loop", IP_BRANCH | IP_CONDITIONAL },
	[INTEL_PT_OP_IRET] = { "IRet", IP_BRANCH | IP_RETURN | IP_INTERRUPT },
	[INTEL_PT_OP_INT] = { "Int", IP_BRANCH | IP_CALL | IP_INTERRUPT },
	[INTEL_PT_OP_SYSCALL] = { "Syscall", IP_BRANCH | IP_CALL | IP_SYSCALLRET },
	[INTEL_PT_OP_SYSRET] = { "Sysret", IP_BRANCH | IP_RETURN | IP_SYSCALLRET },
	[INTEL_PT_OP_VMENTRY] = { "VMentry", IP_BRANCH | IP_CALL | IP_VMENTRY },
	[INTEL_PT_OP_ERETS] = { "Erets", IP_BRANCH | IP_RETURN | IP_INTERRUPT },
	[INTEL_PT_OP_ERETU] = { "Eretu", IP_BRANCH | IP_RETURN | IP_INTERRUPT },
};

static inline always_inline int report(const struct shortcut *found, const unsigned char *buf,
				       struct intel_pt_insn *out)
{
	out->length = found->length;
	out->op = found->outcome->op;
	out->branch = found->outcome->branch;
	out->emulated_ptwrite = false;
	out->rel = found->rel;
	/* Cheaper than copying just the instruction */
	__builtin_memcpy(out->buf, buf, AUXLENS_INSN_MAX_LENGTH);
	return 0;
}

static noinline int get_insn_rest(const unsigned char *buf, size_t len, int x86_64,
				  struct intel_pt_insn *out)
{
	struct auxlens_insn insn;
	struct shortcut found;

	if (len >= AUXLENS_INSN_MAX_LENGTH && prefixed_shortcut(buf, x86_64, &found))
		return report(&found, buf, out);
	if (auxlens_decode_general(buf, len, 0, x86_64 ? 64 : 32, &insn) < 0)
		return -1;

	out->length = insn.length;
	out->op = insn.op == AUXLENS_OP_UIRET ? INTEL_PT_OP_IRET : insn.op;
	out->branch = insn.branch;
	out->emulated_ptwrite = false;
	out->rel = insn.branch ? insn.rel : 0;
	if (len >= AUXLENS_INSN_MAX_LENGTH) {
		__builtin_memcpy(out->buf, buf, AUXLENS_INSN_MAX_LENGTH);
		return 0;
	}
	for (int i = 0; i < insn.length; i++)
		out->buf[i] = buf[i];
	return 0;
}

int intel_pt_get_insn(const unsigned char *buf, size_t len, int x86_64,
		      struct intel_pt_insn *intel_pt_insn)
{
	struct shortcut found;

	if (likely(len >= AUXLENS_INSN_MAX_LENGTH && x86_64 && shortcut(buf, true, false, &found)))
		return report(&found, buf, intel_pt_insn);
	return get_insn_rest(buf, len, x86_64, intel_pt_insn);
}

int arch_is_branch(const unsigned char *buf, size_t len, int x86_64)
{
	struct intel_pt_insn insn;

	return get_insn_rest(buf, len, x86_64, &insn) ? -1 : insn.branch != INTEL_PT_BR_NO_BRANCH;
}

int arch_is_uncond_branch(const unsigned char *buf, size_t len, int x86_64)
{
	struct intel_pt_insn insn;

	if (get_insn_rest(buf, len, x86_64, &insn))
		return -1;
	return insn.branch == INTEL_PT_BR_UNCONDITIONAL || insn.branch == INTEL_PT_BR_INDIRECT;
}

/* Output that is cut as snprintf() cuts it.  @length counts all of it. */
struct text {
	char *buf;
	size_t size, length;
};

static void put_char(struct text *text, char c)
{
	if (++text->length < text->size) {
		text->buf[text->length - 1] = c;
		text->buf[text->length] = '\0';
	} else if (text->size) {
		text->buf[text->size - 1] = '\0';
	}
}

static void put_string(struct text *text, const char *string)
{
	while (*string)
		put_char(text, *string++);
}

static void put_signed(struct text *text, int32_t number)
{
	uint32_t magnitude = number < 0 ? -(uint32_t)number : (uint32_t)number;
	uint32_t power = 1;

	if (number)
		put_char(text, number < 0 ? '-' : '+');
	while (magnitude / power >= 10)
		power *= 10;
	for (; power; power /= 10)
		put_char(text, '0' + magnitude / power % 10);
}

const char *dump_insn(struct perf_insn *x, uint64_t ip, uint8_t *inbuf, int inlen, int *lenp)
{
	static const char digits[] = "0123456789abcdef";
	struct text text = { x->out, sizeof(x->out), 0 };
	struct intel_pt_insn insn;

	(void)ip;
	if (inlen < 0 || get_insn_rest(inbuf, inlen, x->is64bit, &insn))
		return "<bad>";

	if (lenp)
		*lenp = insn.length;
	put_string(&text, "insn: ");
	for (int i = 0; i < insn.length; i++) {
		put_char(&text, digits[inbuf[i] >> 4]);
		put_char(&text, digits[inbuf[i] & 0xf]);
		put_char(&text, ' ');
	}
	return x->out;
}

static bool is_op(enum intel_pt_insn_op op)
{
	return (size_t)op < sizeof(ops) / sizeof(*ops);
}

const char *intel_pt_insn_name(enum intel_pt_insn_op op)
{
	return is_op(op) ? ops[op].name : "Unknown";
}

int intel_pt_insn_desc(const struct intel_pt_insn *intel_pt_insn, char *buf, size_t buf_len)
{
	struct text text = { buf, buf_len, 0 };

	put_string(&text, intel_pt_insn_name(intel_pt_insn->op));
	if (intel_pt_insn->branch == INTEL_PT_BR_CONDITIONAL ||
	    intel_pt_insn->branch == INTEL_PT_BR_UNCONDITIONAL) {
		put_char(&text, ' ');
		put_signed(&text, intel_pt_insn->rel);
	}
	return text.length;
}

int intel_pt_insn_type(enum intel_pt_insn_op op)
{
	return is_op(op) ? ops[op].flags : 0;
}
