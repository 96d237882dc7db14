# SPDX-License-Identifier: GPL-2.0

build/tests/lbr/registers: tests/lbr/registers.c $(LBR_OBJS) $(INSN_OBJS) | deps-test
	$(call progress,CC)
	$(Q)$(CC) -std=gnu11 $(WARNINGS) $(CFLAGS) -Iinclude -o $@ $^ -lcmocka

TEST_TARGETS += build/tests/lbr/registers
