// SPDX-License-Identifier: GPL-2.0
/* Arch LBR registers and branch types.  Bit numbers are the SDM's, and PERF_BR_* the kernel's. */
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <linux/perf_event.h>

#include <auxlens/lbr.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define TEST(name) static void name(void **state __attribute__((unused)))

static uint64_t ctl_value(struct auxlens_lbr_ctl ctl)
{
	uint64_t value;

	assert_int_equal(auxlens_lbr_ctl_encode(&ctl, &value), 0);
	return value;
}

static uint64_t info_value(struct auxlens_lbr_info info)
{
	uint64_t value;

	assert_int_equal(auxlens_lbr_info_encode(&info, &value), 0);
	return value;
}

#define CTL(...) ctl_value((struct auxlens_lbr_ctl){ __VA_ARGS__ })
#define INFO(...) info_value((struct auxlens_lbr_info){ __VA_ARGS__ })

TEST(ctl_bits)
{
	assert_int_equal(CTL(.enable = true), 1 << 0);
	assert_int_equal(CTL(.os = true), 1 << 1);
	assert_int_equal(CTL(.usr = true), 1 << 2);
	assert_int_equal(CTL(.call_stack = true), 1 << 3);
	assert_int_equal(CTL(.filter = AUXLENS_LBR_FILTER_COND), 1 << 16);
	assert_int_equal(CTL(.filter = AUXLENS_LBR_FILTER_NEAR_REL_JMP), 1 << 17);
	assert_int_equal(CTL(.filter = AUXLENS_LBR_FILTER_NEAR_IND_JMP), 1 << 18);
	assert_int_equal(CTL(.filter = AUXLENS_LBR_FILTER_NEAR_REL_CALL), 1 << 19);
	assert_int_equal(CTL(.filter = AUXLENS_LBR_FILTER_NEAR_IND_CALL), 1 << 20);
	assert_int_equal(CTL(.filter = AUXLENS_LBR_FILTER_NEAR_RET), 1 << 21);
	assert_int_equal(CTL(.filter = AUXLENS_LBR_FILTER_OTHER_BRANCH), 1 << 22);
}

TEST(info_bits)
{
	assert_int_equal(INFO(.mispred = true), 1ULL << 63);
	assert_int_equal(INFO(.in_tx = true), 1ULL << 62);
	assert_int_equal(INFO(.abort = true), 1ULL << 61);
	assert_int_equal(INFO(.cycles_valid = true), 1ULL << 60);
	assert_int_equal(INFO(.type = 13), 13ULL << 56);
	assert_int_equal(INFO(.counters = { 1, 0, 2, 3 }), 0xe1ULL << 32);
	assert_int_equal(INFO(.cycles = 0xfedc), 0xfedc);
}

/* With the two tests above, this pins decoding down as well. */
TEST(every_bit_survives)
{
	for (int bit = 0; bit < 64; bit++) {
		uint64_t value = 1ULL << bit, again;
		struct auxlens_lbr_depth depth;
		struct auxlens_lbr_info info;
		struct auxlens_lbr_ctl ctl;

		auxlens_lbr_ctl_decode(value, &ctl);
		assert_int_equal(ctl_value(ctl), value);
		assert_int_equal(ctl.other_bits, value & ~0x7f000fULL);

		auxlens_lbr_info_decode(value, &info);
		assert_int_equal(info_value(info), value);
		assert_int_equal(info.other_bits, value & ~0xff0000ff0000ffffULL);

		auxlens_lbr_depth_decode(value, &depth);
		assert_int_equal(auxlens_lbr_depth_encode(&depth, &again), 0);
		assert_int_equal(again, value);
		assert_int_equal(depth.entries, value & 0xff);
	}
}

TEST(fields_must_fit)
{
	const struct auxlens_lbr_ctl ctls[] = { { .filter = 0x80 }, { .other_bits = 1 } };
	const struct auxlens_lbr_depth depths[] = { { .entries = 256 }, { .other_bits = 8 } };
	const struct auxlens_lbr_info infos[] = {
		{ .type = 16 },
		{ .counters[3] = 4 },
		{ .other_bits = 1 },
	};
	uint64_t value = 42;

	for (size_t i = 0; i < ARRAY_SIZE(ctls); i++)
		assert_int_equal(auxlens_lbr_ctl_encode(&ctls[i], &value), -ERANGE);
	for (size_t i = 0; i < ARRAY_SIZE(depths); i++)
		assert_int_equal(auxlens_lbr_depth_encode(&depths[i], &value), -ERANGE);
	for (size_t i = 0; i < ARRAY_SIZE(infos); i++)
		assert_int_equal(auxlens_lbr_info_encode(&infos[i], &value), -ERANGE);
	assert_int_equal(value, 42);
}

TEST(addresses)
{
	uint64_t value;

	assert_int_equal(auxlens_lbr_ip_decode(0xffff81000000, 48), 0xffffffff81000000);
	assert_int_equal(auxlens_lbr_ip_decode(0xffff81000000, 57), 0xffff81000000);
	assert_int_equal(auxlens_lbr_ip_decode(0x8000000000401000, 57), 0x401000);
	assert_int_equal(auxlens_lbr_ip_decode(0x8000000000401000, 64), 0x8000000000401000);
	assert_int_equal(auxlens_lbr_ip_encode(0xff11000000000000, 48, &value), -ERANGE);
	assert_int_equal(auxlens_lbr_ip_encode(0xff11000000000000, 57, &value), 0);
	assert_int_equal(value, 0xff11000000000000);
}

TEST(msr_numbers)
{
	static const uint32_t others[] = { 0, 0x11ff, 0x1220, 0x14cd, 0x14d0, 0x1520, 0x1620, ~0U };
	unsigned int entry;

	assert_int_equal(auxlens_lbr_register_of(0x14ce, NULL), AUXLENS_LBR_CTL);
	assert_int_equal(auxlens_lbr_register_of(0x14cf, NULL), AUXLENS_LBR_DEPTH);
	assert_int_equal(auxlens_lbr_register_of(0x1500, NULL), AUXLENS_LBR_FROM);
	assert_int_equal(auxlens_lbr_register_of(0x1601, NULL), AUXLENS_LBR_TO);
	assert_int_equal(auxlens_lbr_register_of(0x121f, &entry), AUXLENS_LBR_INFO);
	assert_int_equal(entry, 31);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		assert_int_equal(auxlens_lbr_register_of(others[i], NULL), AUXLENS_LBR_NO_REGISTER);
}

TEST(types_of_instructions)
{
	static const struct {
		char code[AUXLENS_INSN_MAX_LENGTH];
		int type;
		unsigned int perf;
	} samples[] = {
		{ "\x90", -1, PERF_BR_UNKNOWN },
		{ "\xc7\xf8", -1, PERF_BR_UNKNOWN }, /* xbegin */
		{ "\x74", 0, PERF_BR_COND },
		{ "\xe2", 0, PERF_BR_COND }, /* loop */
		{ "\xff\xe0", 1, PERF_BR_IND },
		{ "\xeb", 2, PERF_BR_UNCOND },
		{ "\xff\xd0", 3, PERF_BR_IND_CALL },
		{ "\xe8", 4, PERF_BR_CALL },
		{ "\xc3", 5, PERF_BR_RET },
		{ "\xcb", 8, PERF_BR_RET }, /* far */
		{ "\xff\x18", 8, PERF_BR_IND_CALL }, /* far */
		{ "\x0f\x05", 8, PERF_BR_SYSCALL },
		{ "\x0f\x07", 8, PERF_BR_SYSRET },
		{ "\xcf", 8, PERF_BR_ERET },
		{ "\xf3\x0f\x01\xca", 8, PERF_BR_ERET }, /* eretu */
		{ "\xcc", 8, PERF_BR_UNKNOWN },
	};

	for (size_t i = 0; i < ARRAY_SIZE(samples); i++) {
		int type = samples[i].type;
		enum auxlens_insn_branch branch;
		struct auxlens_insn insn;
		enum auxlens_insn_op op;

		assert_true(auxlens_insn_decode(samples[i].code, 15, 0, 64, &insn) > 0);
		assert_int_equal(auxlens_lbr_type_from_insn(&insn), type);
		assert_int_equal(auxlens_lbr_perf_type_from_insn(&insn), samples[i].perf);
		assert_int_equal(auxlens_lbr_type_to_op(type, &op, &branch), type >= 0 && type < 8);
		if (type < 0 || type >= 8)
			continue;
		assert_int_equal(op, insn.op == AUXLENS_OP_LOOP ? AUXLENS_OP_JCC : insn.op);
		assert_int_equal(branch, insn.branch);
		assert_int_equal(auxlens_lbr_type_to_perf(type), samples[i].perf);
		assert_int_equal(auxlens_lbr_type_from_perf(samples[i].perf), type);
	}
}

TEST(other_and_reserved_types)
{
	for (unsigned int type = 6; type <= 16; type++) {
		bool other = type >= 8 && type <= 15;

		assert_string_equal(auxlens_lbr_type_name(type),
				    other ? "other_branch" : "reserved");
		assert_int_equal(auxlens_lbr_type_to_filter(type),
				 other ? AUXLENS_LBR_FILTER_OTHER_BRANCH : 0);
		assert_int_equal(auxlens_lbr_type_to_perf(type), PERF_BR_UNKNOWN);
	}
	assert_int_equal(auxlens_lbr_type_from_perf(PERF_BR_IRQ), 8);
	assert_int_equal(auxlens_lbr_type_from_perf(PERF_BR_SYSCALL), 8);
	assert_int_equal(auxlens_lbr_type_from_perf(PERF_BR_UNKNOWN), -1);
	assert_int_equal(auxlens_lbr_type_from_perf(PERF_BR_COND_CALL), -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ctl_bits),
		cmocka_unit_test(info_bits),
		cmocka_unit_test(every_bit_survives),
		cmocka_unit_test(fields_must_fit),
		cmocka_unit_test(addresses),
		cmocka_unit_test(msr_numbers),
		cmocka_unit_test(types_of_instructions),
		cmocka_unit_test(other_and_reserved_types),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
