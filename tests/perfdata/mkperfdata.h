/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MKPERFDATA_H
#define MKPERFDATA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <json-c/json.h>
#include <linux/perf_event.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

/* Every function here ends the program with a message when it fails. */

struct buffer {
	char *data;
	size_t size, capacity;
};

void put(struct buffer *out, const void *data, size_t size);
void put_u32(struct buffer *out, uint32_t value);
void put_u64(struct buffer *out, uint64_t value);
void put_hex(struct buffer *out, const char *hex);
void put_file(struct buffer *out, const char *path, uint64_t offset, uint64_t size);
/* Add zeros until the size is a multiple of @alignment. */
void pad(struct buffer *out, size_t alignment);

/* An absent member reads as 0, "" or an empty array. */
uint64_t to_number(json_object *value);
uint64_t get_number(json_object *object, const char *key);
const char *get_string(json_object *object, const char *key);
size_t get_length(json_object *object, const char *key);
json_object *get_item(json_object *object, const char *key, size_t index);

/* An integer member of a struct */
struct field {
	const char *name;
	size_t offset, size;
};

#define FIELD(type, member)                                                  \
	{                                                                    \
#member, offsetof(type, member), sizeof(((type *)0)->member) \
	}

/* Store @value in the field called @name.  @fields ends with an empty entry. */
bool set_field(void *target, const struct field *fields, const char *name, json_object *value);

struct event {
	struct perf_event_attr attr;
	uint64_t id;
};

void read_attr(struct perf_event_attr *attr, json_object *members);
void put_sample(struct buffer *out, const struct event *event, json_object *sample);
void put_sample_id(struct buffer *out, const struct event *event, json_object *sample);
/* Returns the record's type. */
uint32_t put_record(struct buffer *out, const struct event *event, json_object *record);
/* A record is begin_record(), its body, then end_record() with what the former returned. */
size_t begin_record(struct buffer *out, uint32_t type, uint16_t misc);
void end_record(struct buffer *out, size_t start);

#endif
