/* SPDX-License-Identifier: GPL-2.0 */
#ifndef RUN_MERGE_H
#define RUN_MERGE_H

#include "run/verdict.h"

/* Join the stored reports that @options name, and write the result. */
void merge_reports(struct options *options, struct outcome *outcome);

#endif /* RUN_MERGE_H */
