// SPDX-License-Identifier: GPL-2.0
/* Read the state of the guest's CPU and of its Linux kernel. */
#include <err.h>
#include <inttypes.h>
#include <string.h>
#include <bpf/btf.h>

#include "guest.h"
#include "qemu.h"

/* CPU_ENTRY_AREA_RO_IDT */
#define IDT_ADDRESS 0xfffffe0000000000ULL
#define NR_VECTORS 256
/* The exceptions that push an error code: #DF, #TS, #NP, #SS, #GP, #PF, #AC, #CP, #VC, #SX */
#define ERROR_CODE_VECTORS 0x60227d00U
#define EFLAGS_IF 0x200

struct gate {
	uint16_t offset_low, selector, attributes, offset_middle;
	uint32_t offset_high, reserved;
};

struct interrupt_frame {
	uint64_t ip, cs, flags;
};

static struct {
	GByteArray *bytes;
	struct qemu_plugin_register *eflags, *rsp, *rsi, *cr2;
	uint64_t handlers[NR_VECTORS];
	/* Offsets in struct task_struct */
	size_t tgid, pid, comm;
} guest;

static struct qemu_plugin_register *find_register(const GArray *registers, const char *name)
{
	for (guint i = 0; i < registers->len; i++) {
		const struct qemu_plugin_reg_descriptor *descriptor =
			&g_array_index(registers, struct qemu_plugin_reg_descriptor, i);

		if (!strcmp(descriptor->name, name))
			return descriptor->handle;
	}
	errx(1, "QEMU has no register %s", name);
}

static uint64_t read_register(struct qemu_plugin_register *handle)
{
	uint64_t value = 0;

	g_byte_array_set_size(guest.bytes, 0);
	if (qemu_plugin_read_register(handle, guest.bytes) <= 0 || guest.bytes->len > sizeof(value))
		errx(1, "cannot read a register");
	memcpy(&value, guest.bytes->data, guest.bytes->len);
	return value;
}

/* The result lasts until the next read. */
static const void *read_memory(uint64_t address, size_t size)
{
	if (!qemu_plugin_read_memory_vaddr(address, guest.bytes, size))
		errx(1, "cannot read the guest's memory at %#" PRIx64, address);
	return guest.bytes->data;
}

static size_t task_offset(const struct btf *btf, const char *member)
{
	int id = btf__find_by_name_kind(btf, "task_struct", BTF_KIND_STRUCT);
	const struct btf_type *type = id > 0 ? btf__type_by_id(btf, id) : NULL;

	for (int i = 0; type && i < btf_vlen(type); i++) {
		if (!strcmp(btf__name_by_offset(btf, btf_members(type)[i].name_off), member))
			return btf_member_bit_offset(type, i) / 8;
	}
	errx(1, "the kernel's BTF has no task_struct.%s", member);
}

void guest_attach(const char *kernel)
{
	GArray *registers = qemu_plugin_get_registers();
	struct btf *btf = btf__parse_elf(kernel, NULL);
	const struct gate *gates;

	guest.bytes = g_byte_array_new();
	guest.eflags = find_register(registers, "eflags");
	guest.rsp = find_register(registers, "rsp");
	guest.rsi = find_register(registers, "rsi");
	guest.cr2 = find_register(registers, "cr2");
	g_array_free(registers, true);

	if (!btf)
		err(1, "the BTF of %s", kernel);
	guest.tgid = task_offset(btf, "tgid");
	guest.pid = task_offset(btf, "pid");
	guest.comm = task_offset(btf, "comm");
	btf__free(btf);

	gates = read_memory(IDT_ADDRESS, NR_VECTORS * sizeof(*gates));
	for (int i = 0; i < NR_VECTORS; i++)
		guest.handlers[i] = (uint64_t)gates[i].offset_high << 32 |
				    (uint64_t)gates[i].offset_middle << 16 | gates[i].offset_low;
}

bool guest_iflag(void)
{
	return read_register(guest.eflags) & EFLAGS_IF;
}

int guest_vector_at(uint64_t ip)
{
	for (int vector = 0; vector < NR_VECTORS; vector++) {
		if (guest.handlers[vector] == ip)
			return vector;
	}
	return NO_VECTOR;
}

struct interrupt guest_interrupt(int vector)
{
	struct interrupt interrupt = { .vector = vector,
				       .handler = guest.handlers[vector],
				       .fault_address = read_register(guest.cr2) };
	uint64_t sp = read_register(guest.rsp);
	const struct interrupt_frame *frame;

	if (vector < 32 && ERROR_CODE_VECTORS >> vector & 1)
		sp += sizeof(uint64_t);
	frame = read_memory(sp, sizeof(*frame));
	interrupt.ip = frame->ip;
	interrupt.iflag = frame->flags & EFLAGS_IF;
	return interrupt;
}

struct task guest_next_task(void)
{
	uint64_t next = read_register(guest.rsi);
	struct task task = {};

	task.pid = *(const int *)read_memory(next + guest.tgid, sizeof(int));
	task.tid = *(const int *)read_memory(next + guest.pid, sizeof(int));
	memcpy(task.comm, read_memory(next + guest.comm, sizeof(task.comm)), sizeof(task.comm) - 1);
	/* It goes on a line of text. */
	g_strdelimit(task.comm, "\n", '?');
	return task;
}

void guest_dump(FILE *file, uint64_t start, uint64_t end)
{
	fwrite(read_memory(start, end - start), end - start, 1, file);
}
