/* Criticals, ordered regions and locks. */
#include "runtime/core/frames.h"

static void enter(Region *region)
{
    Lane *lane = lane_claim();
    if (lane) {
        frames_open(lane, region, PART_WHOLE, NODE_HAS_PARTS);
        frames_open_part(lane, region, PART_WAIT, lane->thread.last);
        lane_release(lane);
    }
}

/* Ordered regions have no lock. */
HOT void log_lock(Lane *lane, TraceEventType type, const Frame *frame)
{
    uint64_t lock = frame->node->region->lock;
    if (lock)
        log_identity(lane, type, lock);
}

static void begin(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    frames_close(lane, tree_key(region->id, PART_WAIT));
    const Frame *frame = lane->thread.top;
    if ((frame->state & FRAME_TRACED) && frame->key == region->id)
        log_lock(lane, TRACE_ACQUIRE, frame);
    lane_release(lane);
}

/* A trace needs the release to come before the next thread's entry, so it ends the visit here. */
static void end(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    Frame *frame = lane->traced ? frames_unwind(lane, region->id, false) : NULL;
    if (frame && (frame->state & FRAME_TRACED)) {
        lane_now(lane);
        frame->state |= FRAME_FINISHED;
        log_lock(lane, TRACE_RELEASE, frame);
    }
    lane_release(lane);
}

static void leave(Region *region)
{
    event_close(region, PART_WHOLE);
}

#define EXCLUSION_CALLS(construct)                                                                 \
    void pomp_##construct##_enter(Region *region) __attribute__((alias("enter")));                 \
    void pomp_##construct##_begin(Region *region) __attribute__((alias("begin")));                 \
    void pomp_##construct##_end(Region *region) __attribute__((alias("end")));                     \
    void pomp_##construct##_exit(Region *region) __attribute__((alias("leave")))

EXCLUSION_CALLS(critical);
EXCLUSION_CALLS(ordered);

/* The lane is not held across a lock routine, in which a signal handler may well run. */
HOT void leave_acquiring(Region *site, const void *lock, bool acquired)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    Frame *frame = lane->thread.top;
    if ((frame->state & FRAME_TRACED) && acquired && frame->key == site->id) {
        lane_now(lane);
        frame->state |= FRAME_FINISHED;
        log_identity(lane, TRACE_ACQUIRE, (uintptr_t)lock);
    }
    frames_close(lane, site->id);
    lane_release(lane);
}

static void call_plain(Region *site, pomp_lock_routine routine, void *lock)
{
    pomp_begin(site);
    routine(lock);
    pomp_end(site);
}

static void call_with_hint(Region *site, pomp_hint_routine routine, void *lock, int hint)
{
    pomp_begin(site);
    routine(lock, hint);
    pomp_end(site);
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
    Lane *lane = lane_claim();
    if (lane) {
        if (frames_open(lane, site, PART_WHOLE, OPEN_BRIEF)->state & FRAME_TRACED)
            log_identity(lane, TRACE_RELEASE, (uintptr_t)lock);
        lane_release(lane);
    }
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
