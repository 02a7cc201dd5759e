/*
 * Bodies of the frequent POMP calls, for the compiler to inline. Each takes a step of opari/walk.h,
 * or does nothing if nothing is measured, or else calls the library. Under any other library than
 * Opari's, it always calls. No code is made for a body itself: a call that is not inlined is simply
 * a call. Only opari/pomp.h includes this.
 */
#ifndef OPARI_INLINE_H
#define OPARI_INLINE_H

#include <opari/walk.h>

#define POMP_BODY_ATTRIBUTES __gnu_inline__, __artificial__, __nothrow__, __no_instrument_function__

#ifndef POMP_INLINE_FOR_CLANG
#define POMP_BODY(type, name, parameters)                                                          \
    extern __attribute__((__nothrow__, __noplt__, __visibility__("default")))                      \
    type pomp_library_##name parameters __asm__("pomp_" #name);                                    \
    extern __inline__ __attribute__((POMP_BODY_ATTRIBUTES)) type pomp_##name parameters
#define POMP_CAN_WALK pomp_can_walk

/* GCC holds OpenMP's names for these to be constant too. It then calls them only for the library.
 */
extern __attribute__((__const__, __nothrow__, __noplt__)) int pomp_thread_number(void);
extern __attribute__((__const__, __nothrow__, __noplt__)) int pomp_team_size(void);
#define POMP_ASK(name) name
#else
/*
 * Clang drops a body that calls its own symbol, so each gets another, which is never needed. A file
 * that defines these functions, or takes their addresses, cannot have that. Unoptimised, a step
 * would cost more than the call.
 */
#define POMP_BODY(type, name, parameters)                                                          \
    extern __attribute__((__nothrow__, __visibility__("default")))                                 \
    type pomp_library_##name parameters __asm__("pomp_" #name);                                    \
    extern type pomp_##name parameters __asm__("pomp_inlined_" #name);                             \
    extern __inline__ __attribute__((POMP_BODY_ATTRIBUTES, __always_inline__))                     \
    type pomp_##name parameters
#define POMP_CAN_WALK (__builtin_constant_p(region->id) && pomp_can_walk)

/* libomp takes longer over these than a step does, so they wait until the library needs them. */
#define POMP_PUT_OFF(name, routine)                                                                \
    extern __attribute__((__nothrow__, __visibility__("default"))) int pomp_ask_##name(            \
        void) __asm__(#routine);                                                                   \
    extern __inline__                                                                              \
        __attribute__((POMP_BODY_ATTRIBUTES, __always_inline__)) int pomp_##name(void)             \
    {                                                                                              \
        return -1;                                                                                 \
    }
POMP_PUT_OFF(thread_number, omp_get_thread_num)
POMP_PUT_OFF(team_size, omp_get_num_threads)
#undef POMP_PUT_OFF
#define POMP_ASK(name) (name < 0 ? pomp_ask_##name() : name)
#endif

#define POMP_STATE (POMP_CAN_WALK ? pomp_walker.state : 0)
#define POMP_IS_SILENT (POMP_STATE == POMP_WALKER_SILENT)

/* Whether the event needs no call, given the walker's state. */
#define POMP_TRY(step)                                                                             \
    (__builtin_expect(state == POMP_WALKER_COUNTING, 1)                                            \
         ? (pomp_walk_enter(), pomp_walk_leave(step) != 0)                                         \
         : state == POMP_WALKER_SILENT)
/* Else a barrier has the descriptor of the construct that it closes. */
#define POMP_IS_EXPLICIT (!(region->flags & POMP_PACKED) && *region->kind == 'b')

#define POMP_EVENT(name, step)                                                                     \
    POMP_BODY(void, name, (const struct pomp_region *region))                                      \
    {                                                                                              \
        unsigned state = POMP_STATE;                                                               \
        if (!POMP_TRY(step))                                                                       \
            pomp_library_##name(region);                                                           \
    }

#define POMP_BLOCK(opening, closing)                                                               \
    POMP_EVENT(opening, pomp_step_open(region->id))                                                \
    POMP_EVENT(closing, pomp_step_close(region->id, 0, 0))

#define POMP_WORKSHARING(construct)                                                                \
    POMP_EVENT(construct##_enter, pomp_step_enter_construct(region))                               \
    POMP_EVENT(construct##_exit, pomp_step_exit_construct(region))

#define POMP_EXCLUSION(construct)                                                                  \
    POMP_EVENT(construct##_enter, pomp_step_open_with_part(region->id, 0))                         \
    POMP_EVENT(construct##_begin, pomp_step_close(region->id, 0, POMP_SPOT_PART))                  \
    POMP_EVENT(construct##_end, pomp_step_stay(region->id))                                        \
    POMP_EVENT(construct##_exit, pomp_step_close(region->id, 0, 0))

/* An event that is never a step. */
#define POMP_CALL(name)                                                                            \
    POMP_BODY(void, name, (const struct pomp_region *region))                                      \
    {                                                                                              \
        if (!POMP_IS_SILENT)                                                                       \
            pomp_library_##name(region);                                                           \
    }

POMP_BLOCK(begin, end)
POMP_BLOCK(section_begin, section_end)
POMP_BLOCK(master_begin, master_end)
POMP_BLOCK(masked_begin, masked_end)
POMP_BLOCK(atomic_enter, atomic_exit)
POMP_BLOCK(flush_enter, flush_exit)
POMP_WORKSHARING(for)
POMP_WORKSHARING(sections)
POMP_WORKSHARING(single)
POMP_EXCLUSION(critical)
POMP_EXCLUSION(ordered)
POMP_EVENT(single_begin, pomp_step_stay(region->id))
POMP_EVENT(single_end, pomp_step_stay(region->id))
POMP_EVENT(barrier_enter, pomp_step_enter_barrier(region->id, POMP_IS_EXPLICIT))
POMP_EVENT(barrier_exit, pomp_step_close(region->id, 0, POMP_IS_EXPLICIT ? 0 : POMP_SPOT_PART))
POMP_EVENT(parallel_end, pomp_step_arrive(region->id))
POMP_CALL(work_done)
POMP_CALL(task_create_end)
POMP_CALL(task_end)
POMP_CALL(taskwait_enter)
POMP_CALL(taskwait_exit)

POMP_BODY(pomp_token, parallel_fork, (const struct pomp_region *region))
{
    unsigned state = POMP_STATE;
    struct pomp_spot *team = 0;
    if (!POMP_TRY(team = pomp_step_open_with_part(region->id, POMP_SPOT_TEAM)))
        return pomp_library_parallel_fork(region);
    return team ? team->token : 0;
}

POMP_BODY(void, parallel_begin,
          (const struct pomp_region *region, pomp_token team, int thread_number, int team_size))
{
    unsigned state = POMP_STATE;
    if (!POMP_TRY(pomp_step_begin_team(region->id, team)))
        pomp_library_parallel_begin(region, team, POMP_ASK(thread_number), POMP_ASK(team_size));
}

POMP_BODY(void, parallel_join, (const struct pomp_region *region, pomp_token team))
{
    unsigned state = POMP_STATE;
    if (!POMP_TRY(pomp_step_join(team)))
        pomp_library_parallel_join(region, team);
}

POMP_BODY(pomp_token, task_create_begin, (const struct pomp_region *region))
{
    return POMP_IS_SILENT ? 0 : pomp_library_task_create_begin(region);
}

POMP_BODY(void, task_begin, (const struct pomp_region *region, pomp_token task))
{
    if (!POMP_IS_SILENT)
        pomp_library_task_begin(region, task);
}

#undef POMP_BODY_ATTRIBUTES
#undef POMP_BODY
#undef POMP_CAN_WALK
#undef POMP_ASK
#undef POMP_STATE
#undef POMP_TRY
#undef POMP_IS_SILENT
#undef POMP_IS_EXPLICIT
#undef POMP_EVENT
#undef POMP_BLOCK
#undef POMP_WORKSHARING
#undef POMP_EXCLUSION
#undef POMP_CALL

#endif
