// SPDX-License-Identifier: GPL-2.0
#include "dlfilter/dlfilter.h"

const struct dlfilter this_dlfilter = {
	.analysis = &txn_analysis,
	.summary = "Report transactions and their aborts",
	.usage = "Use --itrace=qxbe for Intel PT, --itrace=i1i for Arm SPE, and none for LBR.",
};
