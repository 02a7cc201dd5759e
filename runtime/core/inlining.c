/*
 * A library of the user's can take some of the calls, to pass them on or to replace them. It must
 * then see every one, so the program may skip none.
 */
#include "runtime/core/process.h"

typedef void (*Call)(void);

#define PAIR(opening, closing) (Call) pomp_##opening, (Call)pomp_##closing
#define ENTER_EXIT(construct) PAIR(construct##_enter, construct##_exit)
#define BEGIN_END(construct) PAIR(construct##_begin, construct##_end)

/* Those of opari/inline.h, as the dynamic linker has bound them. */
static const Call inlined_calls[] = {
    PAIR(begin, end),     BEGIN_END(section),   BEGIN_END(master),
    BEGIN_END(masked),    ENTER_EXIT(atomic),   ENTER_EXIT(flush),
    ENTER_EXIT(for),      ENTER_EXIT(sections), ENTER_EXIT(single),
    BEGIN_END(single),    ENTER_EXIT(critical), BEGIN_END(critical),
    ENTER_EXIT(ordered),  BEGIN_END(ordered),   ENTER_EXIT(barrier),
    BEGIN_END(parallel),  BEGIN_END(task),      BEGIN_END(task_create),
    ENTER_EXIT(taskwait), (Call)pomp_work_done, PAIR(parallel_fork, parallel_join)};

bool inlining_is_safe(void)
{
    for (size_t index = 0; index < sizeof inlined_calls / sizeof *inlined_calls; index++)
        if (!copies_is_own((uintptr_t)inlined_calls[index]))
            return false;
    return true;
}
