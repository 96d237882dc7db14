// SPDX-License-Identifier: GPL-2.0
/* What an event's sample_type puts in a record, in the order of linux/perf_event.h. */
#include "mkperfdata.h"

static void put_task(struct buffer *out, json_object *sample)
{
	put_u32(out, get_number(sample, "pid"));
	put_u32(out, get_number(sample, "tid"));
}

/* The three members that lie together both in a sample and in a sample id */
static void put_origin(struct buffer *out, const struct event *event, json_object *sample)
{
	if (event->attr.sample_type & PERF_SAMPLE_ID)
		put_u64(out, event->id);
	if (event->attr.sample_type & PERF_SAMPLE_STREAM_ID)
		put_u64(out, event->id);
	if (event->attr.sample_type & PERF_SAMPLE_CPU)
		put_u64(out, (uint32_t)get_number(sample, "cpu"));
}

static void put_callchain(struct buffer *out, json_object *sample)
{
	size_t count = get_length(sample, "callchain");

	put_u64(out, count);
	for (size_t i = 0; i < count; i++)
		put_u64(out, to_number(get_item(sample, "callchain", i)));
}

/* As in the kernel, the size counts the padding. */
static void put_raw(struct buffer *out, json_object *sample)
{
	size_t start = out->size;

	put_u32(out, 0);
	put_hex(out, get_string(sample, "raw"));
	pad(out, sizeof(uint64_t));
	*(uint32_t *)(out->data + start) = out->size - start - sizeof(uint32_t);
}

static void put_branches(struct buffer *out, const struct event *event, json_object *sample)
{
	size_t count = get_length(sample, "branches");

	put_u64(out, count);
	if (event->attr.branch_sample_type & PERF_SAMPLE_BRANCH_HW_INDEX)
		put_u64(out, get_number(sample, "hw_idx"));
	for (size_t i = 0; i < count; i++) {
		json_object *branch = get_item(sample, "branches", i);
		struct perf_branch_entry entry = {
			.from = get_number(branch, "source"),
			.to = get_number(branch, "target"),
			.mispred = get_number(branch, "mispred"),
			.predicted = get_number(branch, "predicted"),
			.in_tx = get_number(branch, "in_tx"),
			.abort = get_number(branch, "abort"),
			.cycles = get_number(branch, "cycles"),
			.type = get_number(branch, "type"),
			.spec = get_number(branch, "spec"),
			.new_type = get_number(branch, "new_type"),
			.priv = get_number(branch, "priv"),
		};

		put(out, &entry, sizeof(entry));
	}
}

void put_sample(struct buffer *out, const struct event *event, json_object *sample)
{
	uint64_t type = event->attr.sample_type;

	if (type & PERF_SAMPLE_IDENTIFIER)
		put_u64(out, event->id);
	if (type & PERF_SAMPLE_IP)
		put_u64(out, get_number(sample, "ip"));
	if (type & PERF_SAMPLE_TID)
		put_task(out, sample);
	if (type & PERF_SAMPLE_TIME)
		put_u64(out, get_number(sample, "time"));
	if (type & PERF_SAMPLE_ADDR)
		put_u64(out, get_number(sample, "addr"));
	put_origin(out, event, sample);
	if (type & PERF_SAMPLE_PERIOD)
		put_u64(out, get_number(sample, "period"));
	if (type & PERF_SAMPLE_READ)
		put_hex(out, get_string(sample, "read"));
	if (type & PERF_SAMPLE_CALLCHAIN)
		put_callchain(out, sample);
	if (type & PERF_SAMPLE_RAW)
		put_raw(out, sample);
	if (type & PERF_SAMPLE_BRANCH_STACK)
		put_branches(out, event, sample);
}

void put_sample_id(struct buffer *out, const struct event *event, json_object *sample)
{
	uint64_t type = event->attr.sample_type;

	if (!event->attr.sample_id_all)
		return;
	if (type & PERF_SAMPLE_TID)
		put_task(out, sample);
	if (type & PERF_SAMPLE_TIME)
		put_u64(out, get_number(sample, "time"));
	put_origin(out, event, sample);
	if (type & PERF_SAMPLE_IDENTIFIER)
		put_u64(out, event->id);
}
