// SPDX-License-Identifier: GPL-2.0
#include "dlfilter/dlfilter.h"

const struct dlfilter this_dlfilter = {
	.analysis = &lbr_analysis,
	.summary = "Report hot edges, mispredictions and cycles per block",
	.usage = "Needs a recording of perf record -b.",
};
