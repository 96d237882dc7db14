# SPDX-License-Identifier: GPL-2.0

LBR_OBJS := $(patsubst plugin/%.c,build/obj/%.o,$(wildcard plugin/lbr/*.c))

$(LBR_OBJS): build/obj/%.o: plugin/%.c | deps-perf
	$(call progress,CC)
	$(Q)$(CC) -std=gnu11 $(WARNINGS) $(CFLAGS) -fPIC -fvisibility=hidden -Iinclude -MMD -MP \
		-c -o $@ $<

-include $(LBR_OBJS:.o=.d)
