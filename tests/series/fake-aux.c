// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into perf record, this lets a software event pose as Intel PT: it gives the event
 * an empty AUX area, and an AMD CPU Intel's name.
 */
#undef _FORTIFY_SOURCE
#include <stdarg.h>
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

/* perf formats the CPUID string through this. */
int __vsnprintf_chk(char *text, size_t size, int flag, size_t room, const char *format,
		    va_list arguments)
{
	static const char amd[12] = "AuthenticAMD", intel[12] = "GenuineIntel";
	int length = vsnprintf(text, size, format, arguments);

	if (size > sizeof(amd) && !strncmp(text, amd, sizeof(amd)))
		memcpy(text, intel, sizeof(intel));
	return length;
}
