// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>

#include <auxlens/iflag.h>

#include "analysis/base.h"

static const char flag_letters[] = "bcrosyiABExghDtmn";

int auxlens_flags_parse(const char *letters, uint32_t *flags)
{
	uint32_t found = 0;

	for (; *letters; letters++) {
		const char *letter = strchr(flag_letters, *letters);

		if (!letter)
			return -EINVAL;
		found |= 1U << (letter - flag_letters);
	}
	*flags = found;
	return 0;
}

const char *auxlens_flag_name(unsigned int bit)
{
	static const char *const names[] = {
		"branch",    "call",	     "return",	    "conditional",  "syscallret", "async",
		"interrupt", "tx_abort",     "trace_begin", "trace_end",    "in_tx",	  "vmentry",
		"vmexit",    "intr_disable", "intr_toggle", "mispredicted", "not_taken",
	};

	return bit < ARRAY_SIZE(names) ? names[bit] : NULL;
}

int auxlens_iflag_parse(const void *raw, size_t size, struct auxlens_iflag *change)
{
	uint32_t bits;

	if (size < sizeof(bits) + sizeof(change->branch_ip))
		return -EINVAL;
	memcpy(&bits, raw, sizeof(bits));
	*change = (struct auxlens_iflag){ .iflag = bits & 1, .via_branch = bits & 2 };
	if (change->via_branch)
		memcpy(&change->branch_ip, (const char *)raw + sizeof(bits),
		       sizeof(change->branch_ip));
	return 0;
}
