/* Preloaded, this brings about the rare mishap at a process's start that MISHAP names. */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { HOUR = 3600 };

static bool is_wanted(const char *mishap)
{
    const char *wanted = getenv("MISHAP");
    return wanted && strcmp(wanted, mishap) == 0;
}

/* An hour passes before the first reading of real time, which otherwise is the monotonic time. */
int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    static time_t lost;
    if (!is_wanted("pause"))
        return (int)syscall(SYS_clock_gettime, clock_id, tp);
    if (clock_id == CLOCK_REALTIME)
        lost = HOUR;
    *tp = (struct timespec){.tv_sec = HOUR + lost};
    return 0;
}

/* The process stops between making the marker and writing it. */
ssize_t write(int fd, const void *buf, size_t n)
{
    if (is_wanted("stop") && n > strlen("opari-run") &&
        !memcmp(buf, "opari-run", strlen("opari-run")))
        raise(SIGSTOP);
    return syscall(SYS_write, fd, buf, n);
}

int link(const char *from, const char *to)
{
    __typeof__(&link) real = dlsym(RTLD_NEXT, "link");
    errno = EPERM;
    return is_wanted("no_links") ? -1 : real(from, to);
}
