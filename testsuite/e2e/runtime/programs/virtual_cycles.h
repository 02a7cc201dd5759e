/* Goes before the runtime's source, and makes the clock of virtual_clock.h its cycle counter. */
#include <time.h>

static inline unsigned long long virtual_cycles(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (unsigned long long)now.tv_sec * 1000000000 + (unsigned long long)now.tv_nsec;
}

#define __builtin_ia32_rdtsc virtual_cycles /* NOLINT */
