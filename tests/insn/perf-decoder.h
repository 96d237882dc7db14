/* SPDX-License-Identifier: GPL-2.0 */
#ifndef AUXLENS_TESTS_PERF_DECODER_H
#define AUXLENS_TESTS_PERF_DECODER_H

#include <auxlens/intel-pt-insn-decoder.h>

/* The decoder of the unpatched perf, as perf's own build compiled it, under another name */
extern typeof(intel_pt_get_insn) perf_intel_pt_get_insn;

#endif /* AUXLENS_TESTS_PERF_DECODER_H */
