/* Lock routines. */
#include "runtime/core/warm.h"

/* The lane is not held across a lock routine, in which a signal handler may well run. */
static void leave_acquiring(Region *site, const void *lock, bool acquired)
{
    Lane *lane = acquired && current_lane && current_lane->traced ? lane_claim() : NULL;
    if (lane) {
        Frame *frame = lane->thread.top;
        if ((frame->state & FRAME_TRACED) && frame->key == site->id) {
            lane_now(lane);
            frame->state |= FRAME_FINISHED;
            log_identity(lane, TRACE_ACQUIRE, (uintptr_t)lock);
        }
        lane_finish(lane);
    }
    event_close_finished(site);
}

static void call_plain(Region *site, pomp_lock_routine routine, void *lock)
{
    event_open(site, PART_WHOLE, 0);
    routine(lock);
    event_close(site, PART_WHOLE);
}

static void call_with_hint(Region *site, pomp_hint_routine routine, void *lock, int hint)
{
    event_open(site, PART_WHOLE, 0);
    routine(lock, hint);
    event_close(site, PART_WHOLE);
}

static void call_set(Region *site, pomp_lock_routine routine, void *lock)
{
    event_open(site, PART_WHOLE, OPEN_BRIEF);
    routine(lock);
    leave_acquiring(site, lock, true);
}

static int call_test(Region *site, pomp_test_routine routine, void *lock)
{
    event_open(site, PART_WHOLE, OPEN_BRIEF);
    int result = routine(lock);
    leave_acquiring(site, lock, result != 0);
    return result;
}

static void call_unset(Region *site, pomp_lock_routine routine, void *lock)
{
    event_open_with(site, PART_WHOLE, OPEN_BRIEF, TRACE_RELEASE, (uintptr_t)lock);
    routine(lock);
    event_close(site, PART_WHOLE);
}

#define SAME_AS(function, name) __typeof__(function) pomp_##name __attribute__((alias(#function)))
#define LOCK_CALLS(lock)                                                                           \
    SAME_AS(call_plain, init_##lock);                                                              \
    SAME_AS(call_with_hint, init_##lock##_with_hint);                                              \
    SAME_AS(call_plain, destroy_##lock);                                                           \
    SAME_AS(call_set, set_##lock);                                                                 \
    SAME_AS(call_unset, unset_##lock);                                                             \
    SAME_AS(call_test, test_##lock)

LOCK_CALLS(lock);
LOCK_CALLS(nest_lock);
