/*
 * Replaces the clock with one that moves only when told to, so that times are exact on any machine.
 * Needs POMP_CLOCK=monotonic. Each reading takes READING nanoseconds.
 */
#include <stdatomic.h>
#include <time.h>

#ifndef READING
#define READING 0
#endif

static _Atomic long long virtual_time = 1000000000;

static void spend(long long nanoseconds)
{
    virtual_time += nanoseconds;
}

int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    (void)clock_id;
    long long now = atomic_fetch_add(&virtual_time, READING) + READING;
    *tp = (struct timespec){now / 1000000000, now % 1000000000};
    return 0;
}
