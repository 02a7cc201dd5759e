/*
 * The walk: how an event that is only counted avoids a call. No part of the POMP API, and of no use
 * to another library; programs get it through opari/inline.h.
 *
 * Each call path of a thread has a spot. The thread stands inside a spot or just after one, and
 * there finds both the spot that it would close and the one that it opened from here last time. A
 * step that finds what it expects moves on. Any other returns null having changed nothing, and the
 * event goes to the library.
 *
 * Compiled programs hold all of this. To change any of it, rename its two symbols, and old programs
 * will make every call.
 */
#ifndef OPARI_WALK_H
#define OPARI_WALK_H

#include <opari/pomp.h>

#ifndef POMP_WALK_LINKAGE
#define POMP_WALK_LINKAGE __weak__, __visibility__("default")
#endif

#define POMP_STEP                                                                                  \
    extern __inline__ __attribute__((__gnu_inline__, __always_inline__, __artificial__,            \
                                     __nothrow__, __no_instrument_function__))
#define POMP_LIKELY(condition) __builtin_expect(!!(condition), 1)

/* Bits of pomp_spot.mode, which describes the spot's open visit. The library has more. */
enum {
    POMP_SPOT_COUNTED = 1,
    POMP_SPOT_TIMED = 2,
    POMP_SPOT_BASE = 4, /* open before the walk began, so no step may close it */
    POMP_SPOT_PART = 8  /* a construct's fork, wait or barrier, which has the construct's id */
};

enum { POMP_TOKEN_TIMED = 1 };

struct pomp_place {
    struct pomp_spot *open;
    struct pomp_spot *guess;
};

struct pomp_spot {
    struct pomp_spot *partner; /* what opens next with no guess: a first part, or a next team */
    struct pomp_place inside;
    struct pomp_place after;
    pomp_uint64 id;
    pomp_uint64 visits;
    unsigned left; /* visits before the library wants to see one */
    unsigned mode;
};

/* Values of pomp_walker.state. The library has more, in which every event is a call. */
enum { POMP_WALKER_COUNTING = 1, POMP_WALKER_SILENT = 2, POMP_WALKER_BUSY = 3 };

/* Like the others it has no gaps, which -fpack-struct would close. */
struct pomp_walker {
    struct pomp_place *at;
    const unsigned char *gate; /* not 0 while no region may open; other threads write it */
    volatile unsigned state;
};

/* Both are missing under another library, which only the function's address can show. */
extern __attribute__((__weak__, __visibility__("default"))) void pomp_can_walk(void);
extern __thread struct pomp_walker pomp_walker
    __attribute__((POMP_WALK_LINKAGE, __tls_model__("initial-exec")));

/* A step goes between this and pomp_walk_leave, which keep signal handlers out of it. */
POMP_STEP void pomp_walk_enter(void)
{
    pomp_walker.state = POMP_WALKER_BUSY;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

POMP_STEP struct pomp_spot *pomp_walk_leave(struct pomp_spot *outcome)
{
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    pomp_walker.state = POMP_WALKER_COUNTING;
    return outcome;
}

POMP_STEP struct pomp_spot *pomp_walk_to(struct pomp_spot *spot, struct pomp_place *place)
{
    pomp_walker.at = place;
    return spot;
}

POMP_STEP struct pomp_spot *pomp_walk_into(struct pomp_spot *spot, unsigned mode)
{
    spot->visits++;
    spot->mode = POMP_SPOT_COUNTED | mode;
    return pomp_walk_to(spot, &spot->inside);
}

POMP_STEP int pomp_walk_may_open(const struct pomp_spot *spot, pomp_uint64 id)
{
    return POMP_LIKELY(spot->id == id) &&
           POMP_LIKELY(!__atomic_load_n(pomp_walker.gate, __ATOMIC_RELAXED));
}

POMP_STEP int pomp_walk_is_in(pomp_uint64 id, unsigned ignored, unsigned mode)
{
    const struct pomp_spot *open = pomp_walker.at->open;
    return POMP_LIKELY(open->id == id) &&
           POMP_LIKELY((open->mode & ~ignored) == (POMP_SPOT_COUNTED | mode));
}

POMP_STEP struct pomp_spot *pomp_step_open(pomp_uint64 id)
{
    struct pomp_spot *spot = pomp_walker.at->guess;
    if (!pomp_walk_may_open(spot, id) || !POMP_LIKELY(spot->left))
        return 0;
    spot->left--;
    return pomp_walk_into(spot, 0);
}

POMP_STEP struct pomp_spot *pomp_step_open_with_part(pomp_uint64 id, unsigned mode)
{
    struct pomp_spot *spot = pomp_walker.at->guess;
    if (!pomp_walk_may_open(spot, id) || !POMP_LIKELY(spot->left) || !POMP_LIKELY(spot->partner))
        return 0;
    spot->left--;
    pomp_walk_into(spot, mode);
    pomp_walk_into(spot->partner, POMP_SPOT_PART);
    return spot;
}

POMP_STEP struct pomp_spot *pomp_step_close(pomp_uint64 id, unsigned ignored, unsigned mode)
{
    struct pomp_spot *open = pomp_walker.at->open;
    return pomp_walk_is_in(id, ignored, mode) ? pomp_walk_to(open, &open->after) : 0;
}

/* For an event that matters only to a timed visit. */
POMP_STEP struct pomp_spot *pomp_step_stay(pomp_uint64 id)
{
    return pomp_walk_is_in(id, POMP_SPOT_BASE, 0) ? pomp_walker.at->open : 0;
}

#undef POMP_STEP
#undef POMP_LIKELY

#endif
