/* Criticals and ordered regions. */
#include "runtime/core/steps.h"
#include "runtime/core/warm.h"

GENERAL void enter_frame(Region *region)
{
    Lane *lane = lane_claim();
    if (lane) {
        frames_open(lane, region, PART_WHOLE, NODE_HAS_PARTS);
        frames_open_part(lane, region, PART_WAIT, lane->thread.last);
        lane_finish(lane);
    }
}

/* Ordered regions have no lock. */
static void log_lock(Lane *lane, TraceEventType type, const Node *node)
{
    uint64_t lock = node->region->lock;
    if (lock)
        log_identity(lane, type, lock);
}

GENERAL void begin_frame(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    frames_close(lane, tree_key(region->id, PART_WAIT));
    const Frame *frame = lane->thread.top;
    if ((frame->state & FRAME_TRACED) && frame->key == region->id)
        log_lock(lane, TRACE_ACQUIRE, frame->node);
    lane_finish(lane);
}

/*
 * The visit ends here, not at the exit call. Unlocking can wake another thread and lose the CPU to
 * it, which is no part of the body, and a release must come before the next thread's entry.
 */
GENERAL void end_frame(Region *region)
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
            log_lock(lane, TRACE_RELEASE, frame->node);
    }
    lane_finish(lane);
}

HOT bool draft_wait(Lane *lane, const Node *whole, const Node *wait)
{
    Draft draft;
    if (!draft_begin(lane, &draft, true))
        return false;
    draft_event(&draft, whole->head);
    draft_event(&draft, wait->head);
    return draft_commit(lane, &draft);
}

static void log_wait(Lane *lane, const Node *whole, const Node *wait)
{
    log_enter(lane, whole, lane->thread.last);
    log_enter(lane, wait, lane->thread.last);
}

HOT bool step_enter(Lane *lane, uint64_t id, unsigned how)
{
    Node *whole = step_leader(id);
    if (!whole || UNLIKELY(!whole->spot.partner))
        return false;
    Node *wait = walk_node(whole->spot.partner);
    uint64_t now = step_time(lane, how);
    if (!STEP_TRACE(lane, how, draft_wait(lane, whole, wait), log_wait(lane, whole, wait)))
        return false;
    step_into(whole, now, 0);
    step_into(wait, now, POMP_SPOT_PART);
    return true;
}

GENERAL void enter_anyhow(Region *region)
{
    Lane *lane = walk_claim(region, PART_WHOLE);
    if (lane && walk_lacks_part(region))
        walk_learn_part(lane, region, PART_WAIT);
    if (!WALK(lane, step_enter(lane, region->id, 0), pomp_step_open_with_part(region->id, 0)))
        enter_frame(region);
}

static void enter(Region *region)
{
    if (!WALK_QUICKLY(step_enter(walk_lane(), region->id, STEP_QUICK),
                      pomp_step_open_with_part(region->id, 0)))
        enter_anyhow(region);
}

/* Acquiring also leaves the wait. */
HOT bool draft_lock(Lane *lane, TraceEventType type, const Node *node)
{
    uint64_t lock = node->region->lock;
    Draft draft;
    if (!draft_begin(lane, &draft, true))
        return false;
    if (type == TRACE_ACQUIRE)
        draft_plain(&draft, TRACE_LEAVE);
    draft_identity(lane, &draft, type, lock);
    return draft_commit(lane, &draft);
}

HOT bool step_begin(Lane *lane, uint64_t id, unsigned how)
{
    if (!step_is_in(id, 0, POMP_SPOT_PART))
        return false;
    Node *wait = walk_node(walk_open_spot());
    uint64_t now = step_time(lane, how);
    if (!STEP_TRACE(lane, how,
                    wait->region->lock ? draft_lock(lane, TRACE_ACQUIRE, wait)
                                       : draft_leaves(lane, true, 1),
                    (log_leaves(lane, 1), log_lock(lane, TRACE_ACQUIRE, wait))))
        return false;
    step_out(wait, now);
    return true;
}

GENERAL void begin_anyhow(Region *region)
{
    Lane *lane = walk_resume();
    if (WALK(lane, step_begin(lane, region->id, 0), pomp_step_close(region->id, 0, POMP_SPOT_PART)))
        return;
    begin_frame(region);
}

static void begin(Region *region)
{
    if (!WALK_QUICKLY(step_begin(walk_lane(), region->id, STEP_QUICK),
                      pomp_step_close(region->id, 0, POMP_SPOT_PART)))
        begin_anyhow(region);
}

HOT bool step_end(Lane *lane, uint64_t id, unsigned how)
{
    if (!step_is_in(id, 0, 0))
        return false;
    Node *whole = walk_node(walk_open_spot());
    step_time(lane, how);
    if (!STEP_TRACE(lane, how, !whole->region->lock || draft_lock(lane, TRACE_RELEASE, whole),
                    log_lock(lane, TRACE_RELEASE, whole)))
        return false;
    whole->spot.mode |= SPOT_FINISHED;
    return true;
}

GENERAL void end_anyhow(Region *region)
{
    Lane *lane = walk_resume();
    if (WALK(lane, step_end(lane, region->id, 0), pomp_step_stay(region->id)))
        return;
    end_frame(region);
}

static void end(Region *region)
{
    if (!WALK_QUICKLY(step_end(walk_lane(), region->id, STEP_QUICK), pomp_step_stay(region->id)))
        end_anyhow(region);
}

GENERAL void leave_anyhow(Region *region)
{
    Lane *lane = walk_resume();
    if (!WALK(lane, step_close_finished(lane, region->id, 0), pomp_step_close(region->id, 0, 0)))
        event_close_finished(region);
}

static void leave(Region *region)
{
    if (!WALK_QUICKLY(step_close_finished(walk_lane(), region->id, STEP_QUICK),
                      pomp_step_close(region->id, 0, 0)))
        leave_anyhow(region);
}

#define EXCLUSION_CALLS(construct)                                                                 \
    void pomp_##construct##_enter(Region *region) __attribute__((alias("enter")));                 \
    void pomp_##construct##_begin(Region *region) __attribute__((alias("begin")));                 \
    void pomp_##construct##_end(Region *region) __attribute__((alias("end")));                     \
    void pomp_##construct##_exit(Region *region) __attribute__((alias("leave")))

EXCLUSION_CALLS(critical);
EXCLUSION_CALLS(ordered);
