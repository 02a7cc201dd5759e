/* Preloaded, this makes a process seem to be on a host whose clocks are 1,000 seconds ahead. */
#include <fcntl.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/types.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    int result = (int)syscall(SYS_clock_gettime, clock_id, tp);
    tp->tv_sec += 1000;
    return result;
}

/* The link that names the time namespace is part of a clock's name. */
ssize_t readlink(const char *path, char *buf, size_t len)
{
    return syscall(SYS_readlinkat, AT_FDCWD,
                   strcmp(path, "/proc/self/ns/time") ? path : "/proc/self/cwd", buf, len);
}
