// SPDX-License-Identifier: GPL-2.0
/* Print all that perf's decoder interface shows.  Built once on our object, once on perf's. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#ifdef WITH_PERF_HEADERS
#include "dump-insn.h"
#include "intel-pt-decoder/intel-pt-insn-decoder.h"
#else
#include <auxlens/intel-pt-insn-decoder.h>
#endif

#define SHOW(value) printf("%s = %ld\n", #value, (long)(value))
#define SHOW_MEMBER(type, member) \
	printf("%s at %zu, %zu\n", #member, offsetof(type, member), sizeof(((type *)0)->member))

static void show_layouts(void)
{
	SHOW(sizeof(struct intel_pt_insn));
	SHOW_MEMBER(struct intel_pt_insn, op);
	SHOW_MEMBER(struct intel_pt_insn, branch);
	SHOW_MEMBER(struct intel_pt_insn, emulated_ptwrite);
	SHOW_MEMBER(struct intel_pt_insn, length);
	SHOW_MEMBER(struct intel_pt_insn, rel);
	SHOW_MEMBER(struct intel_pt_insn, buf);
	SHOW(sizeof(struct perf_insn));
	SHOW_MEMBER(struct perf_insn, cpumode);
	SHOW_MEMBER(struct perf_insn, is64bit);
	SHOW_MEMBER(struct perf_insn, cpu);
	SHOW_MEMBER(struct perf_insn, out);
	SHOW(INTEL_PT_INSN_DESC_MAX);
	SHOW(MAXINSN);
}

static void show_insn(unsigned char *code, int size, bool is_64)
{
	struct perf_insn dump = { .is64bit = is_64 };
	struct intel_pt_insn insn = { .emulated_ptwrite = true };
	char text[INTEL_PT_INSN_DESC_MAX];
	int length = -1;

	printf("%s", dump_insn(&dump, 0, code, size, &length));
	printf("%d %d", length, arch_is_uncond_branch(code, size, is_64));
	if (!intel_pt_get_insn(code, size, is_64, &insn)) {
		printf(" %d %d %d %d %d %d", insn.op, insn.branch, insn.emulated_ptwrite,
		       insn.length, insn.rel, !memcmp(insn.buf, code, insn.length));
		length = intel_pt_insn_desc(&insn, text, sizeof(text));
		printf(" %s %d", text, length);
		length = intel_pt_insn_desc(&insn, text, 5);
		printf(" %s %d", text, length);
	}
	putchar('\n');
}

int main(void)
{
	/* A byte for the mode, a byte for the size, and the code */
	unsigned char record[2 + INTEL_PT_INSN_BUF_SZ];

	show_layouts();
	for (int op = INTEL_PT_OP_OTHER; op <= INTEL_PT_OP_ERETU; op++)
		printf("%s %#x\n", intel_pt_insn_name(op), intel_pt_insn_type(op));
	while (fread(record, sizeof(record), 1, stdin) == 1)
		show_insn(record + 2, record[1], record[0] == 64);
	return 0;
}
