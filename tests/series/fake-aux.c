// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into perf record, this gives an empty AUX area to an event that has none, so
 * that a software event can pose as Intel PT.
 */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_perf_event(int fd)
{
	char path[64], target[64] = "";

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return readlink(path, target, sizeof(target) - 1) > 0 && strstr(target, "[perf_event]");
}

void *mmap64(void *address, size_t size, int protection, int flags, int fd, off64_t offset)
{
	if (offset && is_perf_event(fd))
		return (void *)syscall(SYS_mmap, address, size, protection,
				       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	return (void *)syscall(SYS_mmap, address, size, protection, flags, fd, offset);
}
