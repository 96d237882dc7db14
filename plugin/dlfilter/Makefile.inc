# SPDX-License-Identifier: GPL-2.0

DLFILTERS := $(patsubst plugin/dlfilter/%.c,$(PLUGIN_OUT)/dlfilters/%.so, \
	$(wildcard plugin/dlfilter/dlfilter-*.c))
DLFILTER_OBJS := $(filter-out $(PLUGIN_OUT)/obj/dlfilter/dlfilter-%,$(call plugin_objects,dlfilter))

# Each stands alone, so that it can be copied to where a perf looks for dlfilters.
$(DLFILTERS): $(PLUGIN_OUT)/dlfilters/%.so: $(PLUGIN_OUT)/obj/dlfilter/%.o $(DLFILTER_OBJS) \
		$(PLUGIN_ARCHIVE) plugin/dlfilter/dlfilter.map
	$(call progress,LD)
	$(Q)$(PLUGIN_LINK) -shared -Wl,-z,defs -Wl,--version-script=$(filter %.map,$^) -o $@ \
		$(filter-out %.map,$^) $(PLUGIN_LIBS)

PLUGIN_TARGETS += $(DLFILTERS)
