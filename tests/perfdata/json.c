// SPDX-License-Identifier: GPL-2.0
/* Checked access to the description. */
#include <err.h>
#include <string.h>

#include "mkperfdata.h"

static json_object *get(json_object *object, const char *key, json_type type)
{
	json_object *value = json_object_object_get(object, key);

	if (value && !json_object_is_type(value, type))
		errx(1, "%s is not of type %s", key, json_type_to_name(type));
	return value;
}

uint64_t to_number(json_object *value)
{
	int64_t number = json_object_get_int64(value);

	if (json_object_is_type(value, json_type_boolean))
		return number;
	if (!json_object_is_type(value, json_type_int))
		errx(1, "%.40s is not an integer", json_object_to_json_string(value));
	return number < 0 ? (uint64_t)number : json_object_get_uint64(value);
}

uint64_t get_number(json_object *object, const char *key)
{
	json_object *value = json_object_object_get(object, key);

	return value ? to_number(value) : 0;
}

const char *get_string(json_object *object, const char *key)
{
	json_object *value = get(object, key, json_type_string);

	return value ? json_object_get_string(value) : "";
}

size_t get_length(json_object *object, const char *key)
{
	json_object *array = get(object, key, json_type_array);

	return array ? json_object_array_length(array) : 0;
}

json_object *get_item(json_object *object, const char *key, size_t index)
{
	return json_object_array_get_idx(get(object, key, json_type_array), index);
}

bool set_field(void *target, const struct field *fields, const char *name, json_object *value)
{
	uint64_t number = to_number(value);

	for (; fields->name; fields++) {
		unsigned int bits = 8 * fields->size;

		if (strcmp(fields->name, name) != 0)
			continue;
		if (bits < 64 && number >> bits && ~number >> (bits - 1))
			errx(1, "%s does not fit in %u bits", name, bits);
		/* Little-endian, as are the machines that have PT, SPE or LBR */
		memcpy((char *)target + fields->offset, &number, fields->size);
		return true;
	}
	return false;
}
