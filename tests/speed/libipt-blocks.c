// SPDX-License-Identifier: GPL-2.0
/*
 * Decode raw Intel PT with libipt's block decoder, and print the number of
 * instructions and of errors.
 *
 * usage: libipt-blocks TRACE [FILE OFFSET SIZE ADDRESS]...
 */
#include <err.h>
#include <fcntl.h>
#include <intel-pt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define WORDS_PER_SECTION 4

static int check(int status, const char *what)
{
	if (status < 0)
		errx(1, "%s: %s", what, pt_errstr(pt_errcode(status)));
	return status;
}

static uint64_t parse_u64(const char *text)
{
	char *end;
	uint64_t value = strtoull(text, &end, 0);

	if (!*text || *end)
		errx(2, "%s is not a number", text);
	return value;
}

static void map_trace(struct pt_config *config, const char *path)
{
	int fd = open(path, O_RDONLY);
	struct stat st;

	if (fd < 0 || fstat(fd, &st))
		err(1, "%s", path);
	config->begin = mmap(NULL, st.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (config->begin == MAP_FAILED)
		err(1, "%s", path);
	config->end = config->begin + st.st_size;
	close(fd);
}

/* Sections must come from a section cache for libipt to keep its blocks. */
static void add_section(struct pt_image *image, struct pt_image_section_cache *cache, char **words)
{
	int id = pt_iscache_add_file(cache, words[0], parse_u64(words[1]), parse_u64(words[2]),
				     parse_u64(words[3]));

	check(pt_image_add_cached(image, cache, check(id, words[0]), NULL), words[0]);
}

/* Decode until the end of the trace or an error, and return which. */
static int decode(struct pt_block_decoder *decoder, int status, uint64_t *instructions)
{
	while (status >= 0) {
		if (status & pts_event_pending) {
			struct pt_event event;

			status = pt_blk_event(decoder, &event, sizeof(event));
		} else {
			struct pt_block block;

			block.ninsn = 0;
			status = pt_blk_next(decoder, &block, sizeof(block));
			*instructions += block.ninsn;
		}
	}
	return status;
}

int main(int argc, char **argv)
{
	struct pt_image_section_cache *cache = pt_iscache_alloc(NULL);
	uint64_t instructions = 0, errors = 0;
	struct pt_block_decoder *decoder;
	struct pt_config config;
	int status;

	if (argc < 2 || (argc - 2) % WORDS_PER_SECTION)
		errx(2, "usage: libipt-blocks TRACE [FILE OFFSET SIZE ADDRESS]...");

	pt_config_init(&config);
	map_trace(&config, argv[1]);
	decoder = pt_blk_alloc_decoder(&config);
	if (!cache || !decoder)
		errx(1, "cannot make a decoder");

	check(pt_iscache_set_limit(cache, UINT64_MAX), "section cache");
	for (int i = 2; i < argc; i += WORDS_PER_SECTION)
		add_section(pt_blk_get_image(decoder), cache, argv + i);

	while ((status = pt_blk_sync_forward(decoder)) != -pte_eos) {
		if (decode(decoder, status, &instructions) == -pte_eos)
			break;
		errors++;
	}

	printf("%" PRIu64 " %" PRIu64 "\n", instructions, errors);
	pt_blk_free_decoder(decoder);
	pt_iscache_free(cache);
	return 0;
}
