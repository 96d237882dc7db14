// SPDX-License-Identifier: GPL-2.0
/*
 * usage: bench ELF-FILE...
 *
 * Each decoder sweeps the .text of each file as a trace decoder would: the length of
 * one instruction gives the address of the next.  They take turns on pieces of the
 * code, and each piece counts with its best thread CPU time, so that other load on
 * the machine matters little.  A round covers all the code before the next begins,
 * which keeps the branch predictor from learning a piece.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <Zydis/Zydis.h>

#include <auxlens/insn.h>
#include <auxlens/intel-pt-insn-decoder.h>

#include "elf-code.h"
#include "perf-decoder.h"

#define ROUNDS 7
#define PIECE (256 * 1024UL)

/* Decode the instructions that start in [at, end), and return their number. */
typedef size_t sweep_fn(const struct code *code, size_t at, size_t end);

static inline size_t sweep_with(typeof(intel_pt_get_insn) get_insn, const struct code *code,
				size_t at, size_t end)
{
	const uint8_t *bytes = code->bytes;
	size_t count = 0, size = code->size;
	struct intel_pt_insn insn;

	for (; at < end; count++)
		at += get_insn(bytes + at, size - at, 1, &insn) ? 1 : insn.length;
	return count;
}

static size_t sweep_ours(const struct code *code, size_t at, size_t end)
{
	return sweep_with(intel_pt_get_insn, code, at, end);
}

static size_t sweep_perf(const struct code *code, size_t at, size_t end)
{
	return sweep_with(perf_intel_pt_get_insn, code, at, end);
}

static size_t sweep_zydis(const struct code *code, size_t at, size_t end)
{
	ZydisDecodedInstruction insn;
	ZydisDecoder decoder;
	size_t count = 0;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
	for (; at < end; count++) {
		ZyanStatus status = ZydisDecoderDecodeInstruction(&decoder, NULL, code->bytes + at,
								  code->size - at, &insn);

		at += ZYAN_SUCCESS(status) ? insn.length : 1;
	}
	return count;
}

static size_t sweep_decode(const struct code *code, size_t at, size_t end)
{
	struct auxlens_insn insn;
	size_t count = 0;

	for (; at < end; count++) {
		int length = auxlens_insn_decode(code->bytes + at, code->size - at, at, 64, &insn);

		at += length < 0 ? 1 : length;
	}
	return count;
}

static size_t sweep_next_branch(const struct code *code, size_t at, size_t end)
{
	struct auxlens_insn_run run;
	size_t count = 0;

	while (at < end) {
		int found = auxlens_insn_next_branch(code->bytes + at, end - at, at, 64, &run);

		at += run.offset + (found > 0 ? run.branch.length : 1);
		count += run.count + (found > 0);
	}
	return count;
}

enum {
	PERF,
	ZYDIS,
	DECODERS = 5
};

static const struct {
	const char *name;
	sweep_fn *sweep;
} decoders[DECODERS] = {
	[PERF] = { "perf's intel_pt_get_insn", sweep_perf },
	[ZYDIS] = { "Zydis, minimal mode", sweep_zydis },
	{ "our intel_pt_get_insn", sweep_ours },
	{ "auxlens_insn_decode", sweep_decode },
	{ "auxlens_insn_next_branch", sweep_next_branch },
};

struct result {
	double seconds;
	size_t count;
};

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static void time_piece(const struct code *code, size_t piece, struct result *best)
{
	size_t at = piece * PIECE, end = at + PIECE < code->size ? at + PIECE : code->size;

	for (int i = 0; i < DECODERS; i++) {
		double start = now();
		size_t count = decoders[i].sweep(code, at, end);
		double seconds = now() - start;

		if (!best[i].count || seconds < best[i].seconds)
			best[i] = (struct result){ seconds, count };
	}
}

static double rate(const struct result *result)
{
	return result->count / result->seconds;
}

static void bench(const struct code *code)
{
	size_t pieces = (code->size + PIECE - 1) / PIECE;
	struct result total[DECODERS] = { 0 };
	struct result *best;

	if (strcmp(code->section, ".text") != 0 || !pieces)
		return;

	best = calloc(pieces * DECODERS, sizeof(*best));
	if (!best)
		err(1, "calloc");
	for (size_t turn = 0; turn < ROUNDS * pieces; turn++)
		time_piece(code, turn % pieces, best + turn % pieces * DECODERS);
	for (size_t i = 0; i < pieces * DECODERS; i++) {
		total[i % DECODERS].seconds += best[i].seconds;
		total[i % DECODERS].count += best[i].count;
	}
	free(best);

	printf("\n%s: %zu instructions\n", basename(code->file), total[ZYDIS].count);
	printf("  %-26s %10s %8s %8s\n", "decoder", "million/s", "x perf", "x Zydis");
	for (int i = 0; i < DECODERS; i++)
		printf("  %-26s %10.1f %8.2f %8.2f\n", decoders[i].name, rate(&total[i]) / 1e6,
		       rate(&total[i]) / rate(&total[PERF]), rate(&total[i]) / rate(&total[ZYDIS]));
}

int main(int argc, char **argv)
{
	if (argc < 2)
		errx(2, "usage: bench ELF-FILE...");
	for (int i = 1; i < argc; i++)
		visit_code(argv[i], bench);
	return 0;
}
