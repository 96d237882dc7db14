/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PLANTED_H
#define PLANTED_H

/* The kernel's own */
unsigned long _raw_spin_lock_irqsave(unsigned int *lock);
void _raw_spin_unlock_irqrestore(unsigned int *lock, unsigned long flags);

/* What every system call that the kernel lacks now runs */
long planted_syscall(void);

#endif
