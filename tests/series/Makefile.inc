# SPDX-License-Identifier: GPL-2.0
# Checks that rebuild perf many times, and so stay out of "make test"

.PHONY: check-patches check-mutations

check-patches: deps-perf
	$(Q)scripts/check-patches.sh $(BASE)

check-mutations: perf
	$(Q)PYTHONPATH=scripts $(PYTHON) tests/mutate.py $(BASE)
