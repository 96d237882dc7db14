# SPDX-License-Identifier: GPL-2.0

MKPERFDATA := build/tests/mkperfdata
TEST_TARGETS += $(MKPERFDATA)
LINT_CFLAGS += -isystem $(KERNEL)/tools/lib/perf/include

# Linked under another name first, so that a running test never sees half a program.
$(MKPERFDATA): $(wildcard tests/perfdata/*.[ch]) | source deps-traces
	$(call progress,CC)
	$(Q)$(CC) $(CFLAGS) $(WARNINGS) -D_GNU_SOURCE -isystem $(KERNEL)/tools/lib/perf/include \
		-o $@.new $(filter %.c,$^) $$(pkg-config --cflags --libs json-c)
	$(Q)mv $@.new $@
