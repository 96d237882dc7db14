# SPDX-License-Identifier: GPL-2.0

INSN_TESTS := build/tests/insn
INSN_HEADERS := $(wildcard include/auxlens/*.h plugin/insn/*.h tests/insn/*.h)
INSN_TEST_CFLAGS = -std=gnu11 -D_GNU_SOURCE $(WARNINGS) $(CFLAGS) -Iinclude
INSN_LINK = $(Q)$(CC) $(INSN_TEST_CFLAGS) -o $@ $(filter %.c %.o,$^)

$(INSN_TESTS)/libinsn.so: $(INSN_OBJS)
	$(call progress,LD)
	$(INSN_LINK) -shared

$(INSN_TESTS)/versus-zydis: $(addprefix tests/insn/,versus-zydis.c zydis-oracle.c elf-code.c) \
			    $(INSN_OBJS) $(INSN_HEADERS) | deps-insn
	$(call progress,CC)
	$(INSN_LINK) -lZydis -lelf

$(INSN_TESTS)/fuzz: tests/insn/fuzz.c plugin/insn/intel-pt-insn-decoder.c $(INSN_SRCS) \
		    $(INSN_HEADERS) | deps-insn
	$(call progress,CC)
	$(Q)clang -std=gnu11 $(WARNINGS) -O1 -g -fsanitize=fuzzer,address,undefined \
		-fno-sanitize-recover=all -Iinclude -Iplugin/insn -o $@ $(filter %.c,$^)

$(INSN_TESTS)/vmlinux: | source deps-insn
	$(call progress,FETCH)
	$(Q)tests/insn/fetch-kernel.sh $(KERNEL) $@

TEST_TARGETS += $(addprefix $(INSN_TESTS)/,libinsn.so versus-zydis fuzz vmlinux)

# perf's decoder is one object on the older bases, and three on mainline.
INSN_STOCK_OBJS := $(addprefix build/$(BASE)-stock/obj/util/, \
	$(addprefix intel-pt-decoder/,intel-pt-insn-decoder.o insn.o inat.o) vsprintf.o)

$(INSN_TESTS)/perf-decoder.o: stock
	$(call progress,LD)
	$(Q)$(LD) -r -o $@ $$(ls $(INSN_STOCK_OBJS) 2>/dev/null)
	$(Q)objcopy --redefine-sym intel_pt_get_insn=perf_intel_pt_get_insn \
		--keep-global-symbol perf_intel_pt_get_insn $@

$(INSN_TESTS)/bench: tests/insn/bench.c tests/insn/elf-code.c $(INSN_TESTS)/perf-decoder.o \
		     build/lib/intel-pt-insn-decoder.o $(INSN_OBJS) $(INSN_HEADERS) | deps-insn
	$(call progress,CC)
	$(INSN_LINK) -lZydis -lelf

.PHONY: bench-insn test-insn-long

bench-insn: $(INSN_TESTS)/bench $(INSN_TESTS)/vmlinux
	$(Q)$< $$($(CC) -print-file-name=libc.so.6) build/$(BASE)-stock/perf \
		$$(find $(INSN_TESTS)/vmlinux ! -empty)

BENCHMARKS += bench-insn

# The checks that "make test" runs in short, at full length
test-insn-long: $(INSN_TESTS)/versus-zydis $(INSN_TESTS)/fuzz
	$(Q)$(INSN_TESTS)/versus-zydis random 1 100000000
	$(Q)$(INSN_TESTS)/fuzz -seed=1 -max_len=64 -max_total_time=600 -verbosity=0 \
		-print_final_stats=1 -artifact_prefix=$(INSN_TESTS)/
