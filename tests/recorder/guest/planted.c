// SPDX-License-Identifier: GPL-2.0
/*
 * A fault for the reports to find: a quadratic sort, under a lock that keeps interrupts off.
 * This runs in the guest's kernel, whose text is read-only, so all its data is on the stack.
 */
#include "planted.h"

#define NR_REQUESTS 192

struct request_queue {
	unsigned int lock;
	unsigned int deadlines[NR_REQUESTS];
};

static inline void insert_request(unsigned int *deadlines, int last)
{
	unsigned int deadline = deadlines[last];

	for (; last > 0 && deadlines[last - 1] > deadline; last--)
		deadlines[last] = deadlines[last - 1];
	deadlines[last] = deadline;
}

static __attribute__((noinline)) void planted_sort(struct request_queue *queue)
{
	for (int i = 1; i < NR_REQUESTS; i++)
		insert_request(queue->deadlines, i);
}

static __attribute__((noinline)) void planted_flush_queue(struct request_queue *queue)
{
	unsigned long flags = _raw_spin_lock_irqsave(&queue->lock);

	planted_sort(queue);
	_raw_spin_unlock_irqrestore(&queue->lock, flags);
}

long planted_syscall(void)
{
	struct request_queue queue;

	queue.lock = 0;
	for (int i = 0; i < NR_REQUESTS; i++)
		queue.deadlines[i] = NR_REQUESTS - i;
	planted_flush_queue(&queue);
	return 0;
}
