# SPDX-License-Identifier: GPL-2.0

INSN_TABLES := build/gen/insn/tables.c
INSN_SRCS := $(addprefix plugin/insn/,general.c insn.c names.c) $(INSN_TABLES)
INSN_OBJS := $(patsubst %.c,build/obj/insn/%.o,$(notdir $(INSN_SRCS)))
INSN_PERF_OBJ := build/obj/insn/intel-pt-insn-decoder.o

# Freestanding, so that the compiler adds no call to libc either
define compile_insn
$(call progress,CC)
$(Q)$(CC) -std=gnu11 $(WARNINGS) $(CFLAGS) -fPIC -fvisibility=hidden -ffreestanding \
	-fno-stack-protector -Iinclude -Iplugin/insn -MMD -MP -c -o $@ $<
endef

$(INSN_TABLES): plugin/insn/gen-tables.py plugin/insn/opcodes.txt | deps-perf
	$(call progress,GEN)
	$(Q)$(PYTHON) $^ >$@

build/obj/insn/%.o: plugin/insn/%.c | deps-perf
	$(compile_insn)

build/obj/insn/tables.o: $(INSN_TABLES)
	$(compile_insn)

-include $(INSN_OBJS:.o=.d) $(INSN_PERF_OBJ:.o=.d)

# One object that offers perf's functions and no other name, so that it can share a
# program with libauxlens.
build/lib/intel-pt-insn-decoder.o: $(INSN_PERF_OBJ) $(addprefix build/obj/insn/,general.o tables.o)
	$(call progress,LD)
	$(Q)$(CC) $(CFLAGS) -r -nostdlib -o $@ $^
	$(Q)$(or $(OBJCOPY),objcopy) --localize-hidden $@

PLUGIN_TARGETS += build/lib/intel-pt-insn-decoder.o
