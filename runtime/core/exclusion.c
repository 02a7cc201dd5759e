/* Criticals, ordered regions and locks. */
#include "runtime/core/warm.h"

GENERAL void enter_generally(Region *region)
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

GENERAL void begin_generally(Region *region)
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

/*
 * The visit ends here, not at the exit call. Unlocking can wake another thread and lose the CPU to
 * it, which is no part of the body, and a release must come before the next thread's entry.
 */
GENERAL void end_generally(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    Frame *frame = frames_unwind(lane, region->id, false);
    if (frame && (frame->state & FRAME_TIMED)) {
        if (!(frame->state & FRAME_FINISHED))
            lane_now(lane);
        frame->state |= FRAME_FINISHED;
        if (frame->state & FRAME_TRACED)
            log_lock(lane, TRACE_RELEASE, frame);
    }
    lane_release(lane);
}

HOT bool warm_enter(Lane *lane, Region *region)
{
    uint64_t wait_key = tree_key(region->id, PART_WAIT);
    Node *whole = warm_child(lane, lane->thread.top->salt, region->id);
    Node *wait = whole ? warm_child(lane, whole->salt, wait_key) : NULL;
    if (!wait || !warm_has_room(lane, 2))
        return false;
    if (warm_only_counts(whole)) {
        warm_push(lane, whole, region->id, 0);
        warm_push(lane, wait, wait_key, 0);
        return true;
    }
    if (UNLIKELY(whole->due != DUE_EXACT) || !warm_read_clock(lane))
        return false;
    if (lane->traced) {
        Draft draft;
        if (!draft_begin(lane, &draft, true))
            return false;
        draft_event(lane, &draft, whole->head);
        draft_event(lane, &draft, wait->head);
        if (!draft_commit(lane, &draft))
            return false;
    }
    lane->credit = TASK_CREDIT;
    warm_push(lane, whole, region->id, warm_exact(lane));
    warm_push(lane, wait, wait_key, warm_exact(lane) | FRAME_FOLLOWS);
    return true;
}

static void enter(Region *region)
{
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && warm_enter(lane, region)))
        enter_generally(region);
}

HOT bool warm_begin(Lane *lane, Region *region)
{
    Frame *wait = lane->thread.top;
    uint64_t key = tree_key(region->id, PART_WAIT);
    if (LIKELY(!(wait->state & FRAME_TRACED)))
        return warm_close(lane, key, false);
    uint64_t lock = wait->node->region->lock;
    if (wait->key != key || !lock || !warm_can_close(wait) || !warm_read_clock(lane) ||
        !warm_trace(lane, true, WARM_LEAVE, TRACE_ACQUIRE, lock))
        return false;
    warm_pop_exact(lane, wait);
    return true;
}

static void begin(Region *region)
{
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && warm_begin(lane, region)))
        begin_generally(region);
}

HOT bool warm_end(Lane *lane, Region *region)
{
    Frame *frame = lane->thread.top;
    if (UNLIKELY(frame->key != region->id))
        return false;
    if (LIKELY(!frame->state))
        return true;
    if (!warm_is_exact(frame->state, 0))
        return warm_end_sample(lane, frame);
    uint64_t lock = lane->traced ? frame->node->region->lock : 0;
    if (!warm_read_clock(lane) ||
        (lane->traced && !(lock && warm_trace(lane, true, 0, TRACE_RELEASE, lock))))
        return false;
    frame->state |= FRAME_FINISHED;
    return true;
}

static void end(Region *region)
{
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && warm_end(lane, region)))
        end_generally(region);
}

static void leave(Region *region)
{
    event_close_finished(region);
}

#define EXCLUSION_CALLS(construct)                                                                 \
    void pomp_##construct##_enter(Region *region) __attribute__((alias("enter")));                 \
    void pomp_##construct##_begin(Region *region) __attribute__((alias("begin")));                 \
    void pomp_##construct##_end(Region *region) __attribute__((alias("end")));                     \
    void pomp_##construct##_exit(Region *region) __attribute__((alias("leave")))

EXCLUSION_CALLS(critical);
EXCLUSION_CALLS(ordered);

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
        lane_release(lane);
    }
    event_close_finished(site);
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
