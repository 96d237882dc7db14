// SPDX-License-Identifier: GPL-2.0
/* Bytes that grow. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mkperfdata.h"

static char *extend(struct buffer *out, size_t size)
{
	if (size > SIZE_MAX / 4 - out->size)
		errx(1, "%zu bytes are too many", size);
	if (!out->data || out->size + size > out->capacity) {
		char *data;

		out->capacity = 2 * (out->size + size) + 1;
		data = realloc(out->data, out->capacity);
		if (!data)
			err(1, "%zu bytes", out->capacity);
		out->data = data;
	}
	out->size += size;
	return out->data + out->size - size;
}

void put(struct buffer *out, const void *data, size_t size)
{
	if (size)
		memcpy(extend(out, size), data, size);
}

void put_u32(struct buffer *out, uint32_t value)
{
	put(out, &value, sizeof(value));
}

void put_u64(struct buffer *out, uint64_t value)
{
	put(out, &value, sizeof(value));
}

void put_hex(struct buffer *out, const char *hex)
{
	size_t length = strlen(hex);

	if (length % 2 || strspn(hex, "0123456789abcdef") != length)
		errx(1, "not pairs of hex digits: %.40s", hex);
	for (; *hex; hex += 2) {
		char pair[] = { hex[0], hex[1], 0 };

		*extend(out, 1) = strtoul(pair, NULL, 16);
	}
}

void put_file(struct buffer *out, const char *path, uint64_t offset, uint64_t size)
{
	FILE *file = fopen(path, "rb");

	if (!file || fseeko(file, offset, SEEK_SET))
		err(1, "%s", path);
	if (fread(extend(out, size), 1, size, file) != size)
		errx(1, "%s is too short", path);
	fclose(file);
}

void pad(struct buffer *out, size_t alignment)
{
	while (out->size % alignment)
		*extend(out, 1) = 0;
}
