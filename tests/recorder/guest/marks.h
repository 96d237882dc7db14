/* SPDX-License-Identifier: GPL-2.0 */
#ifndef MARKS_H
#define MARKS_H

/* The guest signals to the emulator with "nopl MARK(%rax)" at the start of a function. */
#define MARK_ARM 0x50540001
#define MARK_BEGIN 0x50540002
#define MARK_END 0x50540003

void mark_arm(void);
void mark_begin(void);
void mark_end(void);

#endif
