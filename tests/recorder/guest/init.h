/* SPDX-License-Identifier: GPL-2.0 */
#ifndef INIT_H
#define INIT_H

/* Returns @result, or ends init if it is negative. */
long check(long result, const char *what);

void round_of_work(unsigned int seed);
/* A system call that runs planted.c */
void call_planted_code(void);

#endif
