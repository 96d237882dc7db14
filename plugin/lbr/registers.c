// SPDX-License-Identifier: GPL-2.0
/* The layout of the Arch LBR registers */
#include <errno.h>

#include <auxlens/lbr.h>

#define CTL_ENABLE (1ULL << 0)
#define CTL_OS (1ULL << 1)
#define CTL_USR (1ULL << 2)
#define CTL_CALL_STACK (1ULL << 3)
#define CTL_FILTER_SHIFT 16
#define CTL_FILTER_MAX 0x7fULL
#define CTL_KNOWN \
	(CTL_ENABLE | CTL_OS | CTL_USR | CTL_CALL_STACK | CTL_FILTER_MAX << CTL_FILTER_SHIFT)

#define DEPTH_MAX 0xffULL

#define INFO_CYCLES 0xffffULL
#define INFO_COUNTERS_SHIFT 32
#define INFO_COUNTERS (0xffULL << INFO_COUNTERS_SHIFT)
#define INFO_COUNTER_BITS 2
#define INFO_COUNTER_MAX 3
#define INFO_TYPE_SHIFT 56
#define INFO_TYPE_MAX 0xfULL
#define INFO_CYCLES_VALID (1ULL << 60)
#define INFO_ABORT (1ULL << 61)
#define INFO_IN_TX (1ULL << 62)
#define INFO_MISPRED (1ULL << 63)
#define INFO_KNOWN                                                                            \
	(INFO_CYCLES | INFO_COUNTERS | INFO_TYPE_MAX << INFO_TYPE_SHIFT | INFO_CYCLES_VALID | \
	 INFO_ABORT | INFO_IN_TX | INFO_MISPRED)

enum auxlens_lbr_register auxlens_lbr_register_of(uint32_t msr, unsigned int *entry)
{
	static const struct {
		uint32_t first, count;
	} ranges[] = {
		[AUXLENS_LBR_CTL] = { AUXLENS_MSR_LBR_CTL, 1 },
		[AUXLENS_LBR_DEPTH] = { AUXLENS_MSR_LBR_DEPTH, 1 },
		[AUXLENS_LBR_FROM] = { AUXLENS_MSR_LBR_FROM_0, AUXLENS_LBR_ENTRIES },
		[AUXLENS_LBR_TO] = { AUXLENS_MSR_LBR_TO_0, AUXLENS_LBR_ENTRIES },
		[AUXLENS_LBR_INFO] = { AUXLENS_MSR_LBR_INFO_0, AUXLENS_LBR_ENTRIES },
	};

	for (unsigned int i = 0; i < sizeof(ranges) / sizeof(*ranges); i++) {
		if (msr - ranges[i].first >= ranges[i].count)
			continue;
		if (entry)
			*entry = msr - ranges[i].first;
		return i;
	}
	if (entry)
		*entry = 0;
	return AUXLENS_LBR_NO_REGISTER;
}

void auxlens_lbr_ctl_decode(uint64_t value, struct auxlens_lbr_ctl *ctl)
{
	*ctl = (struct auxlens_lbr_ctl){
		.other_bits = value & ~CTL_KNOWN,
		.enable = value & CTL_ENABLE,
		.os = value & CTL_OS,
		.usr = value & CTL_USR,
		.call_stack = value & CTL_CALL_STACK,
		.filter = value >> CTL_FILTER_SHIFT & CTL_FILTER_MAX,
	};
}

int auxlens_lbr_ctl_encode(const struct auxlens_lbr_ctl *ctl, uint64_t *value)
{
	if (ctl->filter > CTL_FILTER_MAX || ctl->other_bits & CTL_KNOWN)
		return -ERANGE;

	*value = ctl->other_bits | ctl->enable * CTL_ENABLE | ctl->os * CTL_OS |
		 ctl->usr * CTL_USR | ctl->call_stack * CTL_CALL_STACK |
		 (uint64_t)ctl->filter << CTL_FILTER_SHIFT;
	return 0;
}

void auxlens_lbr_depth_decode(uint64_t value, struct auxlens_lbr_depth *depth)
{
	*depth = (struct auxlens_lbr_depth){
		.other_bits = value & ~DEPTH_MAX,
		.entries = value & DEPTH_MAX,
	};
}

int auxlens_lbr_depth_encode(const struct auxlens_lbr_depth *depth, uint64_t *value)
{
	if (depth->entries > DEPTH_MAX || depth->other_bits & DEPTH_MAX)
		return -ERANGE;

	*value = depth->other_bits | depth->entries;
	return 0;
}

uint64_t auxlens_lbr_ip_decode(uint64_t value, unsigned int address_bits)
{
	unsigned int unused = 64 - address_bits;

	if (!address_bits || address_bits >= 64)
		return value;
	return (int64_t)(value << unused) >> unused;
}

int auxlens_lbr_ip_encode(uint64_t ip, unsigned int address_bits, uint64_t *value)
{
	if (auxlens_lbr_ip_decode(ip, address_bits) != ip)
		return -ERANGE;

	*value = ip;
	return 0;
}

static unsigned int counter_shift(unsigned int counter)
{
	return INFO_COUNTERS_SHIFT + counter * INFO_COUNTER_BITS;
}

void auxlens_lbr_info_decode(uint64_t value, struct auxlens_lbr_info *info)
{
	*info = (struct auxlens_lbr_info){
		.other_bits = value & ~INFO_KNOWN,
		.cycles = value & INFO_CYCLES,
		.cycles_valid = value & INFO_CYCLES_VALID,
		.mispred = value & INFO_MISPRED,
		.in_tx = value & INFO_IN_TX,
		.abort = value & INFO_ABORT,
		.type = value >> INFO_TYPE_SHIFT & INFO_TYPE_MAX,
	};
	for (unsigned int i = 0; i < AUXLENS_LBR_COUNTERS; i++)
		info->counters[i] = value >> counter_shift(i) & INFO_COUNTER_MAX;
}

int auxlens_lbr_info_encode(const struct auxlens_lbr_info *info, uint64_t *value)
{
	uint64_t counters = 0;

	if (info->type > INFO_TYPE_MAX || info->other_bits & INFO_KNOWN)
		return -ERANGE;

	for (unsigned int i = 0; i < AUXLENS_LBR_COUNTERS; i++) {
		if (info->counters[i] > INFO_COUNTER_MAX)
			return -ERANGE;
		counters |= (uint64_t)info->counters[i] << counter_shift(i);
	}
	*value = info->other_bits | info->cycles | counters |
		 (uint64_t)info->type << INFO_TYPE_SHIFT | info->cycles_valid * INFO_CYCLES_VALID |
		 info->abort * INFO_ABORT | info->in_tx * INFO_IN_TX | info->mispred * INFO_MISPRED;
	return 0;
}
