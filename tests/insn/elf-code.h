/* SPDX-License-Identifier: GPL-2.0 */
#ifndef AUXLENS_TESTS_ELF_CODE_H
#define AUXLENS_TESTS_ELF_CODE_H

#include <stddef.h>
#include <stdint.h>

struct code {
	const char *file, *section;
	const uint8_t *bytes;
	size_t size;
	uint64_t address;
};

/* Visit each executable section of an ELF file, or exit. */
void visit_code(const char *path, void (*visit)(const struct code *code));

#endif /* AUXLENS_TESTS_ELF_CODE_H */
