// SPDX-License-Identifier: GPL-2.0
/* struct perf_event_attr from its members' names. */
#include <err.h>
#include <string.h>

#include "mkperfdata.h"

#define ATTR(member) FIELD(struct perf_event_attr, member)

static const struct field attr_fields[] = {
	ATTR(type),
	ATTR(config),
	ATTR(config1),
	ATTR(config2),
	ATTR(sample_period),
	ATTR(sample_freq),
	ATTR(sample_type),
	ATTR(read_format),
	ATTR(branch_sample_type),
	ATTR(sample_regs_user),
	ATTR(sample_regs_intr),
	ATTR(sample_stack_user),
	ATTR(clockid),
	ATTR(aux_watermark),
	ATTR(sample_max_stack),
	ATTR(aux_sample_size),
	{},
};

#define BIT_FIELD(member) (!strcmp(name, #member) && ((attr->member = value), true))

static bool set_bit_field(struct perf_event_attr *attr, const char *name, uint64_t value)
{
	return BIT_FIELD(disabled) || BIT_FIELD(inherit) || BIT_FIELD(exclude_user) ||
	       BIT_FIELD(exclude_kernel) || BIT_FIELD(exclude_hv) || BIT_FIELD(exclude_idle) ||
	       BIT_FIELD(exclude_host) || BIT_FIELD(exclude_guest) || BIT_FIELD(mmap) ||
	       BIT_FIELD(mmap2) || BIT_FIELD(comm) || BIT_FIELD(freq) || BIT_FIELD(task) ||
	       BIT_FIELD(precise_ip) || BIT_FIELD(sample_id_all) || BIT_FIELD(use_clockid) ||
	       BIT_FIELD(context_switch) || BIT_FIELD(aux_output) || BIT_FIELD(text_poke);
}

void read_attr(struct perf_event_attr *attr, json_object *members)
{
	json_object_iter member;

	if (!json_object_is_type(members, json_type_object))
		errx(1, "an event has no attr");
	/* The longest that perf 5.10 accepts */
	*attr = (struct perf_event_attr){ .size = PERF_ATTR_SIZE_VER6 };
	json_object_object_foreachC(members, member)
	{
		if (!set_field(attr, attr_fields, member.key, member.val) &&
		    !set_bit_field(attr, member.key, to_number(member.val)))
			errx(1, "unknown attr member %s", member.key);
	}
}
