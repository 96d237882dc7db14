/* SPDX-License-Identifier: GPL-2.0 */
#ifndef GUEST_H
#define GUEST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define NO_VECTOR (-1)
#define PAGE_FAULT_VECTOR 14

struct task {
	int pid, tid;
	char comm[16];
};

struct interrupt {
	int vector;
	uint64_t handler, fault_address;
	/* The state that was interrupted */
	uint64_t ip;
	bool iflag;
};

static inline bool is_kernel_address(uint64_t address)
{
	return address >> 63;
}

/* All these must be called from a running block's callback.  A failure ends QEMU. */

/* @kernel is the path of an ELF file with the guest kernel's BTF. */
void guest_attach(const char *kernel);
bool guest_iflag(void);
/* The vector whose handler starts at @ip, or NO_VECTOR */
int guest_vector_at(uint64_t ip);
/* Valid at the first instruction of the handler */
struct interrupt guest_interrupt(int vector);
/* Valid at the first instruction of __switch_to() */
struct task guest_next_task(void);
void guest_dump(FILE *file, uint64_t start, uint64_t end);

#endif
