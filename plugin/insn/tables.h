/* SPDX-License-Identifier: GPL-2.0 */
/* The tables that gen-tables.py makes of opcodes.txt, where the words are explained */
#ifndef AUXLENS_INSN_TABLES_H
#define AUXLENS_INSN_TABLES_H

#include <auxlens/insn.h>

#pragma GCC visibility push(hidden)

enum opcode_map {
	MAP_LEGACY,
	MAP_0F,
	MAP_0F38,
	MAP_0F3A,
	MAP_IMM32,
	MAP_VEX_0F,
	MAP_EVEX_0F,
	MAP_APX,
	MAP_MSR,
	MAP_JMPABS,
	MAP_3DNOW,
	MAP_COUNT,
	MAP_NONE = MAP_COUNT,
};

enum immediate {
	IMM_NONE,
	IMM_IB,
	IMM_IW,
	IMM_IWB,
	IMM_ID,
	IMM_IZ,
	IMM_IV,
	IMM_MOFFS,
	IMM_SUFFIX,
	IMM_REL8,
	IMM_RELZ,
	IMM_NEAR,
	IMM_PTR,
	IMM_ABS64,
};

/* In the order of VEX.pp */
enum mandatory_prefix {
	PREFIX_NP,
	PREFIX_66,
	PREFIX_F3,
	PREFIX_F2,
	PREFIX_ANY,
};

enum row_flag {
	ROW_MODRM = 1 << 0,
	ROW_MEM = 1 << 1,
	ROW_REG = 1 << 2,
	ROW_NOMOD = 1 << 3,
	ROW_LOCK = 1 << 4,
	ROW_NO64 = 1 << 5,
	ROW_ONLY64 = 1 << 6,
	ROW_NOREX2 = 1 << 7,
};

/* The fields of struct auxlens_insn that follow from the opcode */
struct effect {
	uint8_t op, branch, iflag, tx, flags;
};

/* One form of an opcode.  The forms of an opcode are adjacent, and agree on ROW_MODRM. */
struct row {
	uint8_t flags; /* enum row_flag */
	uint8_t regs; /* bit n: ModRM.reg may be n */
	uint8_t modrm; /* unless 0, the only ModRM that matches */
	uint8_t prefix; /* enum mandatory_prefix */
	uint8_t immediate; /* enum immediate */
	uint8_t effect; /* index in auxlens_effects[] */
	uint8_t last; /* the opcode has no further form */
};

extern const struct effect auxlens_effects[];
extern const struct row auxlens_rows[];
/* The index of each opcode's first row; 0 if it is invalid */
extern const uint8_t auxlens_maps[MAP_COUNT][256];

/*
 * The shortcut for 32- and 64-bit code: the rows worked out in advance, for each
 * operand size, opcode of the first two maps, and ModRM byte.  Opcodes that behave
 * alike share a shape.
 */
enum shortcut_size {
	SHORTCUT_32,
	SHORTCUT_32_66,
	SHORTCUT_64,
	SHORTCUT_64_66,
	SHORTCUT_64_W,
	SHORTCUT_64_66_W,
	SHORTCUT_SIZES,
};

/* The opcodes of the legacy map, then those of the 0F map */
#define SHAPES (2 * 256)

/* The length from the opcode to the end, or 0 if only the general decoder can tell */
#define STEP_LENGTH(step) ((step)&0x0f)
/* The index in auxlens_outcomes[]; 0 for an instruction with no effect, and all others branch */
#define STEP_OUTCOME(step) ((step) >> 4)

struct outcome {
	uint32_t op, branch;
	/* All ones if a displacement of this size follows the opcode; else 0 */
	int32_t rel8, rel32;
	struct effect effect;
} __attribute__((aligned(32)));

/* Where in auxlens_steps[] the opcode's shape starts, with one step for each ModRM byte */
extern const uint16_t auxlens_shapes[SHORTCUT_SIZES][SHAPES];
extern const uint8_t auxlens_steps[];
extern const struct outcome auxlens_outcomes[];

#pragma GCC visibility pop

#endif /* AUXLENS_INSN_TABLES_H */
