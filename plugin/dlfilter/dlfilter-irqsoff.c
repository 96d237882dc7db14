// SPDX-License-Identifier: GPL-2.0
#include "dlfilter/dlfilter.h"

const struct dlfilter this_dlfilter = {
	.analysis = &irqsoff_analysis,
	.summary = "Report where interrupts were off, and for how long",
	.usage = "Needs Intel PT with Event Trace.  Use --itrace=Ig64rpe; Ig64bpe for --window\n"
		 "and --fail-over; or qIbpe, which is quick and needs no binaries.",
};
