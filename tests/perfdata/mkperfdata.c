// SPDX-License-Identifier: GPL-2.0
/*
 * usage: mkperfdata <DESCRIPTION.json >perf.data
 *
 * The container is that of perf's Documentation/perf.data-file-format.txt.
 * The Python package in this folder writes the description.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <perf/event.h>

#include "mkperfdata.h"

#define MAGIC "PERFILE2"
#define MAX_EVENTS 256
#define STRING_ALIGNMENT 64

enum {
	FEATURE_TRACING_DATA = 1,
	FEATURE_EVENT_DESC = 12,
	FEATURE_AUXTRACE = 18,
	NR_FEATURES = 256,
};

struct section {
	uint64_t offset, size;
};

struct file_header {
	char magic[8];
	uint64_t size, attr_size;
	struct section attrs, data, event_types;
	uint64_t feature_bits[NR_FEATURES / 64];
};

struct recording {
	struct event events[MAX_EVENTS];
	size_t nr_events;
	struct buffer features[NR_FEATURES];
	bool has_feature[NR_FEATURES];
	struct buffer records;
	/* Where in @records each AUXTRACE record starts, as uint64_t */
	struct buffer traces;
};

static struct buffer *add_feature(struct recording *recording, uint64_t id)
{
	if (id >= NR_FEATURES)
		errx(1, "a feature's id must be under %d", NR_FEATURES);
	recording->has_feature[id] = true;
	recording->features[id].size = 0;
	return &recording->features[id];
}

static void put_string(struct buffer *out, const char *text)
{
	struct buffer padded = {};

	put(&padded, text, strlen(text) + 1);
	pad(&padded, STRING_ALIGNMENT);
	put_u32(out, padded.size);
	put(out, padded.data, padded.size);
	free(padded.data);
}

static void read_events(struct recording *recording, json_object *description)
{
	struct buffer *names = add_feature(recording, FEATURE_EVENT_DESC);

	recording->nr_events = get_length(description, "events");
	if (!recording->nr_events || recording->nr_events > MAX_EVENTS)
		errx(1, "a recording needs 1 to %d events", MAX_EVENTS);
	put_u32(names, recording->nr_events);
	put_u32(names, PERF_ATTR_SIZE_VER6);
	for (size_t i = 0; i < recording->nr_events; i++) {
		json_object *item = get_item(description, "events", i);
		struct event *event = &recording->events[i];

		read_attr(&event->attr, json_object_object_get(item, "attr"));
		event->id = i + 1;
		put(names, &event->attr, event->attr.size);
		put_u32(names, 1);
		put_string(names, get_string(item, "name"));
		put_u64(names, event->id);
	}
}

static void read_description(struct recording *recording, json_object *description)
{
	read_events(recording, description);
	for (size_t i = 0; i < get_length(description, "features"); i++) {
		json_object *item = get_item(description, "features", i);

		put_hex(add_feature(recording, get_number(item, "id")), get_string(item, "data"));
	}
	for (size_t i = 0; i < get_length(description, "records"); i++) {
		json_object *item = get_item(description, "records", i);
		uint64_t event = get_number(item, "event"), start = recording->records.size;

		if (event >= recording->nr_events)
			errx(1, "record %zu belongs to an event that does not exist", i);
		if (put_record(&recording->records, &recording->events[event], item) ==
		    PERF_RECORD_AUXTRACE)
			put_u64(&recording->traces, start);
	}
}

static void emit(const struct buffer *bytes)
{
	if (bytes->size && fwrite(bytes->data, bytes->size, 1, stdout) != 1)
		err(1, "write");
}

static void put_section(struct buffer *out, uint64_t offset, uint64_t size)
{
	put(out, &(struct section){ offset, size }, sizeof(struct section));
}

static void add_trace_index(struct recording *recording, uint64_t data_offset)
{
	size_t count = recording->traces.size / sizeof(uint64_t);
	struct buffer *index = add_feature(recording, FEATURE_AUXTRACE);

	put_u64(index, count);
	for (size_t i = 0; i < count; i++)
		put_section(index, data_offset + ((uint64_t *)recording->traces.data)[i],
			    sizeof(struct perf_record_auxtrace));
}

/* The header, the ids, the attrs, the records, a table of the features, the features */
static void write_file(struct recording *recording)
{
	struct file_header header = { .magic = MAGIC, .size = sizeof(header) };
	struct buffer head = {}, table = {};
	uint64_t offset;

	header.attr_size = PERF_ATTR_SIZE_VER6 + sizeof(struct section);
	header.attrs.offset = sizeof(header) + recording->nr_events * sizeof(uint64_t);
	header.attrs.size = recording->nr_events * header.attr_size;
	header.data.offset = header.attrs.offset + header.attrs.size;
	header.data.size = recording->records.size;
	if (recording->traces.size)
		add_trace_index(recording, header.data.offset);

	offset = header.data.offset + header.data.size;
	for (int id = 0; id < NR_FEATURES; id++)
		offset += recording->has_feature[id] * sizeof(struct section);
	for (int id = 0; id < NR_FEATURES; id++) {
		if (!recording->has_feature[id])
			continue;
		header.feature_bits[id / 64] |= 1ULL << id % 64;
		put_section(&table, offset, recording->features[id].size);
		offset += recording->features[id].size;
	}

	put(&head, &header, sizeof(header));
	for (size_t i = 0; i < recording->nr_events; i++)
		put_u64(&head, recording->events[i].id);
	for (size_t i = 0; i < recording->nr_events; i++) {
		put(&head, &recording->events[i].attr, PERF_ATTR_SIZE_VER6);
		put_section(&head, sizeof(header) + i * sizeof(uint64_t), sizeof(uint64_t));
	}
	emit(&head);
	emit(&recording->records);
	emit(&table);
	for (int id = 0; id < NR_FEATURES; id++)
		emit(&recording->features[id]);
	free(head.data);
	free(table.data);
}

static void put_feature_record(struct buffer *out, int id, const struct buffer *feature)
{
	size_t start = begin_record(out, PERF_RECORD_HEADER_FEATURE, 0);

	put_u64(out, id);
	put(out, feature->data, feature->size);
	end_record(out, start);
}

/* Tracing data follows its record, so it may be longer than a record can be. */
static void put_tracing_data(struct buffer *out, struct buffer *feature)
{
	size_t start = begin_record(out, PERF_RECORD_HEADER_TRACING_DATA, 0);

	pad(feature, sizeof(uint64_t));
	put_u32(out, feature->size);
	end_record(out, start);
	put(out, feature->data, feature->size);
}

/* In a pipe, attrs and features are records too. */
static void write_pipe(struct recording *recording)
{
	struct buffer head = {};

	put(&head, MAGIC, strlen(MAGIC));
	put_u64(&head, 2 * sizeof(uint64_t));
	for (size_t i = 0; i < recording->nr_events; i++) {
		size_t start = begin_record(&head, PERF_RECORD_HEADER_ATTR, 0);

		put(&head, &recording->events[i].attr, PERF_ATTR_SIZE_VER6);
		put_u64(&head, recording->events[i].id);
		end_record(&head, start);
	}
	for (int id = FEATURE_TRACING_DATA + 1; id < NR_FEATURES; id++) {
		if (recording->has_feature[id])
			put_feature_record(&head, id, &recording->features[id]);
	}
	if (recording->has_feature[FEATURE_TRACING_DATA])
		put_tracing_data(&head, &recording->features[FEATURE_TRACING_DATA]);
	emit(&head);
	emit(&recording->records);
	free(head.data);
}

int main(void)
{
	json_object *description = json_object_from_fd(STDIN_FILENO);
	static struct recording recording;

	if (!json_object_is_type(description, json_type_object))
		errx(1, "the input is not a JSON object");
	read_description(&recording, description);
	if (get_number(description, "pipe"))
		write_pipe(&recording);
	else
		write_file(&recording);
	if (fclose(stdout))
		err(1, "write");
	json_object_put(description);
	return 0;
}
