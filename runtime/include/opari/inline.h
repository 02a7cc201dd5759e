/*
 * Bodies of a few POMP calls, for the compiler to inline. Each takes a step of opari/walk.h, or
 * does nothing if nothing is measured, or else calls the library. Unless Opari's library takes all
 * these calls, it always calls. No code is made for a body itself: one that is not inlined is a
 * call.
 *
 * A step takes milliseconds to compile, so only constructs that can be as short as a call have one.
 * Only opari/pomp.h includes this.
 */
#ifndef OPARI_INLINE_H
#define OPARI_INLINE_H

#pragma GCC system_header
#include <opari/walk.h>

#define POMP_BODY_ATTRIBUTES __gnu_inline__, __artificial__, __nothrow__, __no_instrument_function__

#ifdef POMP_INLINE_FOR_GCC
#define POMP_BODY(name, parameters)                                                                \
    POMP_API void pomp_library_##name parameters __asm__("pomp_" #name);                           \
    extern __inline__ __attribute__((POMP_BODY_ATTRIBUTES)) void pomp_##name parameters
#define POMP_CAN_WALK pomp_can_walk

/* GCC holds OpenMP's names for these to be constant too. It then calls them only where needed. */
extern __attribute__((__const__, __nothrow__)) int pomp_thread_number(void);
extern __attribute__((__const__, __nothrow__)) int pomp_team_size(void);
#define POMP_ASK(name) name
#else
/*
 * Clang drops a body that calls its own symbol, so each gets another, which is never needed. A file
 * that defines these functions, or takes their addresses, cannot have that. Unoptimised, a step
 * would cost more than the call.
 */
#define POMP_BODY(name, parameters)                                                                \
    POMP_API void pomp_library_##name parameters __asm__("pomp_" #name);                           \
    extern void pomp_##name parameters __asm__("pomp_inlined_" #name);                             \
    extern __inline__                                                                              \
        __attribute__((POMP_BODY_ATTRIBUTES, __always_inline__)) void pomp_##name parameters
#define POMP_CAN_WALK (__builtin_constant_p(region->id) && pomp_can_walk)

/* If its every use were optimised away, Clang would name the walker but not as thread-local. */
static __attribute__((__used__, __no_instrument_function__,
                      __no_profile_instrument_function__)) unsigned
pomp_keep_thread_local(void)
{
    return pomp_walker.state;
}

/* Clang would call these wherever they stand, so they wait until the library needs them. */
#define POMP_PUT_OFF(name, routine)                                                                \
    POMP_API int pomp_ask_##name(void) __asm__(#routine);                                          \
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
#define POMP_KIND_IS(initial) (!(region->flags & POMP_PACKED) && *region->kind == (initial))

#define POMP_TAKE(step) (pomp_walk_enter(), pomp_walk_leave(step))

#define POMP_EVENT(name, applies, is_counted)                                                      \
    POMP_BODY(name, (const struct pomp_region *region))                                            \
    {                                                                                              \
        unsigned state = (applies) ? POMP_STATE : 0;                                               \
        if (__builtin_expect(state == POMP_WALKER_COUNTING, 1) ? !(is_counted)                     \
                                                               : state != POMP_WALKER_SILENT)      \
            pomp_library_##name(region);                                                           \
    }

/* User regions, but not functions, of which there may be thousands. */
POMP_EVENT(begin, POMP_KIND_IS('u'), POMP_TAKE(pomp_step_open(region->id)))
POMP_EVENT(end, POMP_KIND_IS('u'), POMP_TAKE(pomp_step_close(region->id, 0, 0)))

POMP_EVENT(atomic_enter, 1, POMP_TAKE(pomp_step_open(region->id)))
POMP_EVENT(atomic_exit, 1, POMP_TAKE(pomp_step_close(region->id, 0, 0)))

POMP_EVENT(critical_enter, 1, POMP_TAKE(pomp_step_open_with_part(region->id, 0)))
POMP_EVENT(critical_begin, 1, POMP_TAKE(pomp_step_close(region->id, 0, POMP_SPOT_PART)))
POMP_EVENT(critical_end, 1, POMP_TAKE(pomp_step_stay(region->id)))
POMP_EVENT(critical_exit, 1, POMP_TAKE(pomp_step_close(region->id, 0, 0)))

/* A construct's own barrier is left open for the construct's exit call, which closes both. */
POMP_EVENT(barrier_enter, POMP_KIND_IS('b'), POMP_TAKE(pomp_step_open(region->id)))
POMP_EVENT(barrier_exit, !(region->flags & POMP_PACKED),
           *region->kind != 'b' || POMP_TAKE(pomp_step_close(region->id, 0, 0)))

/* Asking OpenMP takes longer than the event, and a team that is only counted needs no answer. */
POMP_BODY(parallel_begin,
          (const struct pomp_region *region, pomp_token team, int thread_number, int team_size))
{
    unsigned state = POMP_STATE;
    if (state == POMP_WALKER_COUNTING && !(team & POMP_TOKEN_TIMED))
        pomp_library_parallel_begin(region, team, -1, -1);
    else if (state != POMP_WALKER_SILENT)
        pomp_library_parallel_begin(region, team, POMP_ASK(thread_number), POMP_ASK(team_size));
}

#undef POMP_BODY_ATTRIBUTES
#undef POMP_BODY
#undef POMP_CAN_WALK
#undef POMP_ASK
#undef POMP_STATE
#undef POMP_KIND_IS
#undef POMP_TAKE
#undef POMP_EVENT

#endif
