// SPDX-License-Identifier: GPL-2.0
/* Records, laid out as libperf's header says. */
#include <err.h>
#include <string.h>
#include <perf/event.h>

#include "mkperfdata.h"

#define MAX_FIELDS 12

struct layout {
	const char *name;
	uint32_t type;
	/* Up to the part whose length varies */
	size_t size;
	struct field fields[MAX_FIELDS];
};

#define MMAP(member) FIELD(struct perf_record_mmap, member)
#define MMAP2(member) FIELD(struct perf_record_mmap2, member)
#define COMM(member) FIELD(struct perf_record_comm, member)
#define FORK(member) FIELD(struct perf_record_fork, member)
#define LOST(member) FIELD(struct perf_record_lost, member)
#define AUX(member) FIELD(struct perf_record_aux, member)
#define START(member) FIELD(struct perf_record_itrace_start, member)
#define SWITCH(member) FIELD(struct perf_record_switch, member)
#define POKE(member) FIELD(struct perf_record_text_poke_event, member)
#define INFO(member) FIELD(struct perf_record_auxtrace_info, member)
#define TRACE(member) FIELD(struct perf_record_auxtrace, member)
#define CONV(member) FIELD(struct perf_record_time_conv, member)

#define LAYOUT(type, size, ...)                  \
	{                                        \
#type, PERF_RECORD_##type, size, \
		{                                \
			__VA_ARGS__              \
		}                                \
	}

static const struct layout layouts[] = {
	LAYOUT(MMAP, offsetof(struct perf_record_mmap, filename), MMAP(pid), MMAP(tid), MMAP(start),
	       MMAP(len), MMAP(pgoff)),
	LAYOUT(MMAP2, offsetof(struct perf_record_mmap2, filename), MMAP2(pid), MMAP2(tid),
	       MMAP2(start), MMAP2(len), MMAP2(pgoff), MMAP2(maj), MMAP2(min), MMAP2(ino),
	       MMAP2(ino_generation), MMAP2(prot), MMAP2(flags)),
	LAYOUT(COMM, offsetof(struct perf_record_comm, comm), COMM(pid), COMM(tid)),
	LAYOUT(FORK, sizeof(struct perf_record_fork), FORK(pid), FORK(ppid), FORK(tid), FORK(ptid),
	       FORK(time)),
	LAYOUT(EXIT, sizeof(struct perf_record_fork), FORK(pid), FORK(ppid), FORK(tid), FORK(ptid),
	       FORK(time)),
	LAYOUT(LOST, sizeof(struct perf_record_lost), LOST(id), LOST(lost)),
	LAYOUT(SAMPLE, sizeof(struct perf_record_sample), {}),
	LAYOUT(AUX, sizeof(struct perf_record_aux), AUX(aux_offset), AUX(aux_size), AUX(flags)),
	LAYOUT(ITRACE_START, sizeof(struct perf_record_itrace_start), START(pid), START(tid)),
	LAYOUT(SWITCH, sizeof(struct perf_event_header), {}),
	LAYOUT(SWITCH_CPU_WIDE, sizeof(struct perf_record_switch), SWITCH(next_prev_pid),
	       SWITCH(next_prev_tid)),
	LAYOUT(TEXT_POKE, offsetof(struct perf_record_text_poke_event, bytes), POKE(addr),
	       POKE(old_len), POKE(new_len)),
	LAYOUT(FINISHED_ROUND, sizeof(struct perf_event_header), {}),
	LAYOUT(AUXTRACE_INFO, sizeof(struct perf_record_auxtrace_info), INFO(type)),
	LAYOUT(AUXTRACE, sizeof(struct perf_record_auxtrace), TRACE(offset), TRACE(reference),
	       TRACE(idx), TRACE(tid), TRACE(cpu)),
	LAYOUT(TIME_CONV, sizeof(struct perf_record_time_conv), CONV(time_shift), CONV(time_mult),
	       CONV(time_zero), CONV(time_cycles), CONV(time_mask), CONV(cap_user_time_zero),
	       CONV(cap_user_time_short)),
};

/* A type given by number has no fields: its body is all data. */
static struct layout find_layout(json_object *record)
{
	json_object *type = json_object_object_get(record, "type");
	const char *name;

	if (json_object_is_type(type, json_type_int))
		return (struct layout){ .name = "a numbered record",
					.type = to_number(type),
					.size = sizeof(struct perf_event_header) };
	name = get_string(record, "type");
	for (size_t i = 0; i < ARRAY_SIZE(layouts); i++) {
		if (!strcmp(layouts[i].name, name))
			return layouts[i];
	}
	errx(1, "unknown record type '%s'", name);
}

size_t begin_record(struct buffer *out, uint32_t type, uint16_t misc)
{
	struct perf_event_header header = { .type = type, .misc = misc };

	put(out, &header, sizeof(header));
	return out->size - sizeof(header);
}

void end_record(struct buffer *out, size_t start)
{
	pad(out, sizeof(uint64_t));
	if (out->size - start > UINT16_MAX)
		errx(1, "a record of %zu bytes is over the limit of 65535", out->size - start);
	((struct perf_event_header *)(out->data + start))->size = out->size - start;
}

static void put_fields(struct buffer *out, const struct layout *layout, json_object *fields)
{
	union perf_event body = {};
	json_object_iter member;

	if (json_object_is_type(fields, json_type_object)) {
		json_object_object_foreachC(fields, member)
		{
			if (!set_field(&body, layout->fields, member.key, member.val))
				errx(1, "%s has no field %s", layout->name, member.key);
		}
	}
	put(out, &body.header + 1, layout->size - sizeof(body.header));
}

/* The trace follows its record, and does not count in the header's size. */
static void put_trace(struct buffer *out, size_t record_start, json_object *trace)
{
	const char *path = get_string(trace, "path");
	size_t start = out->size;

	if (*path)
		put_file(out, path, get_number(trace, "offset"), get_number(trace, "size"));
	put_hex(out, get_string(trace, "data"));
	pad(out, sizeof(uint64_t));
	((struct perf_record_auxtrace *)(out->data + record_start))->size = out->size - start;
}

uint32_t put_record(struct buffer *out, const struct event *event, json_object *record)
{
	json_object *sample = json_object_object_get(record, "sample");
	struct layout layout = find_layout(record);
	size_t start = begin_record(out, layout.type, get_number(record, "misc"));

	put_fields(out, &layout, json_object_object_get(record, "fields"));
	if (layout.type == PERF_RECORD_SAMPLE)
		put_sample(out, event, sample);
	put_hex(out, get_string(record, "data"));
	pad(out, sizeof(uint64_t));
	if (layout.type != PERF_RECORD_SAMPLE && layout.type < PERF_RECORD_USER_TYPE_START)
		put_sample_id(out, event, sample);
	end_record(out, start);
	if (!strcmp(layout.name, "AUXTRACE"))
		put_trace(out, start, json_object_object_get(record, "trace"));
	return layout.type;
}
