// SPDX-License-Identifier: GPL-2.0
/* The complete decoder: prefixes, escapes, opcode, ModRM, immediate, one after the other */
#include <stdbool.h>

#include "general.h"

#define REX_W 0x08
#define REX2_MAP_0F 0x80

const uint8_t auxlens_prefixes[256] = {
	[0x26] = SEEN_SEGMENT, [0x2e] = SEEN_SEGMENT, [0x36] = SEEN_SEGMENT, [0x3e] = SEEN_SEGMENT,
	[0x64] = SEEN_SEGMENT, [0x65] = SEEN_SEGMENT, [0x66] = SEEN_66,	     [0x67] = SEEN_67,
	[0xf0] = SEEN_LOCK,    [0xf2] = SEEN_REP,     [0xf3] = SEEN_REP,
};

struct decoder {
	const uint8_t *code;
	unsigned int size; /* at most AUXLENS_INSN_MAX_LENGTH */
	unsigned int mode;
	unsigned int at; /* the next byte */
	unsigned int seen; /* enum seen */
	enum mandatory_prefix prefix;
	enum opcode_map map;
};

/* Returns 0 if @count more bytes are there, and otherwise the error. */
static inline int need(const struct decoder *d, unsigned int count)
{
	if (d->at + count <= d->size)
		return 0;
	return d->at + count > AUXLENS_INSN_MAX_LENGTH ? AUXLENS_INSN_INVALID :
							 AUXLENS_INSN_TRUNCATED;
}

/* On success, there is a byte after the prefixes. */
static int read_prefixes(struct decoder *d)
{
	for (;; d->at++) {
		int err = need(d, 1);
		uint8_t byte;

		if (err)
			return err;

		byte = d->code[d->at];
		if (auxlens_prefixes[byte]) {
			/* A REX counts only as the last prefix. */
			d->seen = (d->seen & ~(SEEN_REX | SEEN_W)) | auxlens_prefixes[byte];
			if (auxlens_prefixes[byte] == SEEN_REP)
				d->prefix = byte == 0xf3 ? PREFIX_F3 : PREFIX_F2;
			else if (byte == 0x66 && d->prefix == PREFIX_NP)
				d->prefix = PREFIX_66;
		} else if (d->mode == 64 && (byte & 0xf0) == 0x40) {
			d->seen = (d->seen & ~SEEN_W) | SEEN_REX | (byte & REX_W ? SEEN_W : 0);
		} else {
			return 0;
		}
	}
}

static int read_0f(struct decoder *d)
{
	int err = need(d, 2);

	if (err)
		return err;

	d->at++;
	d->map = MAP_0F;
	if (d->code[d->at] == 0x38 || d->code[d->at] == 0x3a)
		d->map = d->code[d->at++] == 0x38 ? MAP_0F38 : MAP_0F3A;
	return 0;
}

static int read_rex2(struct decoder *d)
{
	int err = d->seen & SEEN_REX ? AUXLENS_INSN_INVALID : need(d, 3);
	uint8_t payload;

	if (err)
		return err;

	payload = d->code[d->at + 1];
	d->at += 2;
	d->seen |= SEEN_REX2 | (payload & REX_W ? SEEN_W : 0);
	if (payload & REX2_MAP_0F)
		d->map = MAP_0F;
	else if (d->code[d->at] == 0xa1 && !(d->seen & (SEEN_W | SEEN_67)))
		d->map = MAP_JMPABS;
	return 0;
}

static enum opcode_map vex_map(unsigned int number, unsigned int mode)
{
	switch (number) {
	case 1:
		return MAP_VEX_0F;
	case 2:
		return MAP_0F38;
	case 3:
		return MAP_0F3A;
	case 5: /* AMX */
		return mode == 64 ? MAP_0F38 : MAP_NONE;
	case 7:
		return mode == 64 ? MAP_MSR : MAP_NONE;
	default:
		return MAP_NONE;
	}
}

static enum opcode_map evex_map(unsigned int number, unsigned int mode)
{
	switch (number) {
	case 1:
		return MAP_EVEX_0F;
	case 4:
		return mode == 64 ? MAP_APX : MAP_NONE;
	case 5:
	case 6:
		return MAP_0F38;
	default:
		return vex_map(number, mode);
	}
}

static enum opcode_map xop_map(unsigned int number)
{
	switch (number) {
	case 8:
		return MAP_0F3A;
	case 9:
		return MAP_0F38;
	case 10:
		return MAP_IMM32;
	default:
		return MAP_NONE;
	}
}

/* These bytes are also POP, LES, LDS and BOUND, whose ModRM cannot take all values. */
static bool is_vector_prefix(uint8_t first, uint8_t second, unsigned int mode)
{
	if (first == 0x8f)
		return second & 0x38;
	return mode == 64 || second >= 0xc0;
}

/* VEX, EVEX or XOP */
static int read_vector_prefix(struct decoder *d)
{
	const uint8_t *bytes = d->code + d->at;
	unsigned int length = 3;
	int err = need(d, 2);

	if (err || !is_vector_prefix(bytes[0], bytes[1], d->mode))
		return err;

	switch (bytes[0]) {
	case 0xc5:
		length = 2;
		d->map = MAP_VEX_0F;
		break;
	case 0xc4:
		d->map = vex_map(bytes[1] & 0x1f, d->mode);
		break;
	case 0x8f:
		d->map = xop_map(bytes[1] & 0x1f);
		break;
	default:
		length = 4;
		d->map = evex_map(bytes[1] & 0x07, d->mode);
		break;
	}
	if (d->map == MAP_NONE || d->seen & (SEEN_66 | SEEN_LOCK | SEEN_REP | SEEN_REX))
		return AUXLENS_INSN_INVALID;

	err = need(d, length + 1);
	if (err)
		return err;

	/* Two bits of EVEX are fixed, but for 64-bit code, where APX numbers registers with them. */
	if (bytes[0] == 0x62 && d->mode != 64 && (bytes[1] & 0x08 || !(bytes[2] & 0x04)))
		return AUXLENS_INSN_INVALID;

	/* Only APX has immediates that depend on the operand size, which is in W and pp. */
	if (d->map == MAP_APX)
		d->seen |= (bytes[2] & 0x80 ? SEEN_W : 0) |
			   ((bytes[2] & 3) == PREFIX_66 ? SEEN_66 : 0);
	d->at += length;
	return 0;
}

/* Read whatever selects the opcode map. */
static int read_escape(struct decoder *d)
{
	switch (d->code[d->at]) {
	case 0x0f:
		return read_0f(d);
	case 0xd5:
		return d->mode == 64 ? read_rex2(d) : 0;
	case 0x62:
	case 0x8f:
	case 0xc4:
	case 0xc5:
		return read_vector_prefix(d);
	default:
		return 0;
	}
}

/* The first of an opcode's rows that fits.  Without @modrm, the first that could. */
static const struct row *match(const struct decoder *d, const struct row *row, const uint8_t *modrm)
{
	unsigned int required = d->seen & SEEN_LOCK ? ROW_LOCK : 0;
	unsigned int excluded = d->mode == 64 ? ROW_NO64 : ROW_ONLY64;

	if (d->seen & SEEN_REX2)
		excluded |= ROW_NOREX2;
	if (modrm && *modrm >= 0xc0 && required)
		return NULL;
	if (modrm)
		excluded |= *modrm >= 0xc0 ? ROW_MEM : ROW_REG;

	do {
		if ((row->flags & (required | excluded)) != required)
			continue;
		if (row->prefix != PREFIX_ANY && row->prefix != d->prefix)
			continue;
		if (!modrm)
			return row;
		if (row->modrm ? row->modrm == *modrm : row->regs >> (*modrm >> 3 & 7) & 1)
			return row;
	} while (!row++->last);
	return NULL;
}

static int read_opcode(struct decoder *d, const struct row **found)
{
	const struct row *row;
	int err = need(d, 1);
	bool has_modrm;

	if (err)
		return err;

	row = &auxlens_rows[auxlens_maps[d->map][d->code[d->at++]]];
	if (row == auxlens_rows)
		return AUXLENS_INSN_INVALID;

	has_modrm = row->flags & ROW_MODRM;
	err = need(d, has_modrm);
	*found = match(d, row, has_modrm && !err ? d->code + d->at : NULL);
	return *found ? err : AUXLENS_INSN_INVALID;
}

static unsigned int address_bytes(const struct decoder *d)
{
	if (d->seen & SEEN_67)
		return d->mode == 32 ? 2 : 4;
	return d->mode / 8;
}

static unsigned int operand_bytes(const struct decoder *d)
{
	if (d->seen & SEEN_W)
		return 8;
	return (d->mode == 16) == !(d->seen & SEEN_66) ? 2 : 4;
}

/* The length of ModRM, SIB and displacement; a lower bound if the SIB byte is missing */
static unsigned int modrm_length(const struct decoder *d, const struct row *row)
{
	unsigned int mod, base, length = 1;

	if (!(row->flags & ROW_MODRM))
		return 0;

	mod = d->code[d->at] >> 6;
	base = d->code[d->at] & 7;
	if (mod == 3 || row->flags & ROW_NOMOD)
		return length;
	if (address_bytes(d) == 2)
		return length + (!mod && base == 6 ? 2 : mod);

	if (base == 4) {
		length++;
		if (!need(d, 2))
			base = d->code[d->at + 1] & 7;
	}
	return length + (mod == 2 || (!mod && base == 5) ? 4 : mod);
}

static unsigned int immediate_length(const struct decoder *d, enum immediate immediate)
{
	unsigned int z = operand_bytes(d) == 2 ? 2 : 4;

	switch (immediate) {
	case IMM_NONE:
		break;
	case IMM_IB:
	case IMM_REL8:
	case IMM_SUFFIX:
		return 1;
	case IMM_IW:
		return 2;
	case IMM_IWB:
		return 3;
	case IMM_ID:
		return 4;
	case IMM_IZ:
	case IMM_RELZ:
		return z;
	case IMM_NEAR:
		/* Intel's CPUs ignore a 66 prefix here in 64-bit code; AMD's do not. */
		return d->mode == 64 ? 4 : z;
	case IMM_IV:
		return operand_bytes(d);
	case IMM_MOFFS:
		return address_bytes(d);
	case IMM_PTR:
		return z + 2;
	case IMM_ABS64:
		return 8;
	}
	return 0;
}

static uint64_t little_endian(const uint8_t *bytes, unsigned int count)
{
	uint64_t value = 0;

	while (count--)
		value = value << 8 | bytes[count];
	return value;
}

/* The immediate is the last @count bytes of the instruction. */
static void read_target(const struct decoder *d, unsigned int count, uint64_t ip,
			struct auxlens_insn *insn)
{
	const uint8_t *bytes = d->code + insn->length - count;
	uint64_t value;

	if (!(insn->flags & AUXLENS_INSN_RELATIVE)) {
		/* A far pointer ends with its selector. */
		insn->target =
			little_endian(bytes, count - (insn->flags & AUXLENS_INSN_FAR ? 2 : 0));
		return;
	}

	value = little_endian(bytes, count);
	insn->rel = count == 1 ? (int8_t)value : count == 2 ? (int16_t)value : (int32_t)value;
	insn->target = ip + insn->length + insn->rel;
	if (d->mode == 64)
		return;
	/* A 16-bit branch clears the top of EIP; a 16-bit XBEGIN does not. */
	insn->target &= operand_bytes(d) == 2 && insn->branch ? UINT16_MAX : UINT32_MAX;
}

int auxlens_decode_general(const uint8_t *code, size_t size, uint64_t ip, unsigned int mode,
			   struct auxlens_insn *insn)
{
	struct decoder d = {
		.code = code,
		.size = size < AUXLENS_INSN_MAX_LENGTH ? size : AUXLENS_INSN_MAX_LENGTH,
		.mode = mode,
	};
	unsigned int immediate, rest, length;
	const struct row *row;
	int err;

	err = read_prefixes(&d);
	if (!err)
		err = read_escape(&d);
	if (!err)
		err = read_opcode(&d, &row);
	if (err)
		return err;

	immediate = immediate_length(&d, row->immediate);
	rest = modrm_length(&d, row) + immediate;
	err = need(&d, rest);
	if (err)
		return err;

	length = d.at + rest;
	if (row->immediate == IMM_SUFFIX && !auxlens_maps[MAP_3DNOW][code[length - 1]])
		return AUXLENS_INSN_INVALID;

	describe(insn, length, &auxlens_effects[row->effect]);
	if (insn->flags & AUXLENS_INSN_HAS_TARGET)
		read_target(&d, immediate, ip, insn);
	return length;
}
