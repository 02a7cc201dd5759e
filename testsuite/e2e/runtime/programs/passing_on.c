/* Takes one call of the API, passes it on, and says at the end how often it came. */
#include <dlfcn.h>
#include <opari/pomp.h>
#include <stdio.h>

static long calls;

void pomp_atomic_enter(const struct pomp_region *region)
{
    static void (*next)(const struct pomp_region *);
    if (!next)
        *(void **)&next = dlsym(RTLD_NEXT, "pomp_atomic_enter");
    calls++;
    next(region);
}

static __attribute__((destructor)) void report(void)
{
    printf("%ld\n", calls);
}
