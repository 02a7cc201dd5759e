/*
 * A library of the user's can take some of the calls, to pass them on or to replace them. It must
 * then see every one, so the program may skip none.
 */
#include "runtime/core/process.h"

typedef void (*Call)(void);

/* Those of opari/inline.h, as the dynamic linker has bound them, the call that makes tokens, and
 * those that stand in for the end of a barrier. */
static const Call inlined_calls[] = {(Call)pomp_begin,          (Call)pomp_end,
                                     (Call)pomp_atomic_enter,   (Call)pomp_atomic_exit,
                                     (Call)pomp_critical_enter, (Call)pomp_critical_begin,
                                     (Call)pomp_critical_end,   (Call)pomp_critical_exit,
                                     (Call)pomp_barrier_enter,  (Call)pomp_barrier_exit,
                                     (Call)pomp_parallel_begin, (Call)pomp_parallel_fork,
                                     (Call)pomp_for_exit,       (Call)pomp_sections_exit,
                                     (Call)pomp_single_exit,    (Call)pomp_scope_exit};

bool inlining_is_safe(void)
{
    for (size_t index = 0; index < sizeof inlined_calls / sizeof *inlined_calls; index++)
        if (!copies_is_own((uintptr_t)inlined_calls[index]))
            return false;
    return true;
}
