# SPDX-License-Identifier: GPL-2.0

PYTHON_PACKAGE := $(PLUGIN_OUT)/python/auxlens
PYTHON_SOURCES := $(PYTHON_PACKAGE)/__init__.py $(PYTHON_PACKAGE)/_native.pyi
PYTHON_FILES := $(PYTHON_SOURCES) $(PYTHON_PACKAGE)/py.typed $(PYTHON_PACKAGE)/_native.abi3.so
PYTHON_CPPFLAGS = -isystem $(shell $(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')
LINT_CFLAGS += $(PYTHON_CPPFLAGS)

$(PLUGIN_OUT)/obj/python/module.o: PLUGIN_CPPFLAGS += $(PYTHON_CPPFLAGS)

# The library is in build/lib, or in the PREFIX/lib that holds python3*/*-packages/auxlens.
$(PYTHON_PACKAGE)/_native.abi3.so: $(PLUGIN_OUT)/obj/python/module.o $(LIBRARY)
	$(call progress,LD)
	$(Q)$(PLUGIN_LINK) -shared -o $@ $< -L$(dir $(LIBRARY)) -lauxlens \
		-Wl,-rpath,'$$ORIGIN/../../lib:$$ORIGIN/../../..'

$(PYTHON_SOURCES): $(PLUGIN_OUT)/%: plugin/%
	$(call progress,COPY)
	$(Q)cp $< $@

$(PYTHON_PACKAGE)/py.typed:
	$(Q)mkdir -p $(@D) && touch $@

PLUGIN_TARGETS += $(PYTHON_FILES)
