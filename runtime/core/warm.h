/*
 * Shortcuts for warm events on frames: a path seen before, on top of the stack, counted or timed
 * exactly. Each does what frames.h would, with no call, or returns false having changed nothing
 * that matters, and then the event goes the general way.
 */
#ifndef OPARI_CORE_WARM_H
#define OPARI_CORE_WARM_H

#include "runtime/core/draft.h"
#include "runtime/core/frames.h"
#include "runtime/core/walk.h"

/* Ends a shortcut that began with a quick claim. Returns whether the event is dealt with. */
HOT bool warm_done(Lane *lane, bool done)
{
    if (UNLIKELY(!lane))
        return lanes_are_closed();
    lane_release(lane);
    return LIKELY(done);
}

HOT bool warm_read_clock(Lane *lane)
{
    if (UNLIKELY(!lane->cycles))
        return false;
    lane->burden += lane->reading_cost;
    lane->thread.last = clock_cycles();
    return true;
}

/* The child of the node with this salt, if it is in its first slot. */
HOT Node *warm_child(const Lane *lane, uint64_t salt, uint64_t key)
{
    const Slot *slot = &lane->edges.slots[(salt + key) & lane->edges.mask];
    if (UNLIKELY(slot->key != salt + key))
        return NULL;
    if (!slot->value)
        __builtin_unreachable();
    return slot->value;
}

HOT bool warm_has_room(const Lane *lane)
{
    return LIKELY(lane->thread.top < lane->last_frame);
}

/* Whether a visit need only be counted. If so, the next sample has come one nearer. */
HOT bool warm_only_counts(Node *node)
{
    if (UNLIKELY(!node->spot.left))
        return false;
    node->spot.left--;
    return true;
}

/* Counts a visit and opens its frame. An exact one starts at the last reading of the clock. */
HOT Frame *warm_push(Lane *lane, Node *node, uint64_t key, unsigned state)
{
    Frame *frame = lane->thread.top + 1;
    node->visits++;
    frame->node = node;
    frame->key = key;
    frame->salt = node->salt;
    frame->state = state;
    if (state & FRAME_EXACT) {
        node->exact++;
        frame->start = lane->thread.last - lane->thread.task_ticks;
    }
    atomic_signal_fence(memory_order_release);
    return lane->thread.top = frame;
}

/* The state of a frame that is opened now and timed exactly. */
HOT unsigned warm_exact(const Lane *lane)
{
    return FRAME_EXACT | lane->traced;
}

/* Whether a frame in this state is timed exactly, and is nothing else but perhaps also. */
HOT bool warm_is_exact(unsigned state, unsigned also)
{
    return LIKELY((state & ~(FRAME_TRACED | FRAME_FOLLOWS | also)) == FRAME_EXACT);
}

/* Whether an exact frame can close without the budget's review. */
HOT bool warm_can_close(const Frame *frame)
{
    return LIKELY(frame->node->review > 1);
}

/* Closes the top frame, which is exact, at the last reading. Returns what frames_elapsed does. */
HOT int64_t warm_pop_exact(Lane *lane, Frame *frame)
{
    Node *node = frame->node;
    int64_t elapsed = frames_elapsed(lane, frame, lane->thread.last);
    uint64_t ticks = (uint64_t)MAX(elapsed, 0);
    lane->thread.top = frame - 1;
    node->ticks += ticks;
    node->review--;
    frames_note_extremes(node, ticks);
    return elapsed;
}

/*
 * A walk pays only if the next events stay on it, as those of tasks and recursion do not. So one
 * starts from just a few of the counted visits, which a loop soon comes to.
 */
HOT bool warm_would_walk(uint64_t visit)
{
    enum { VISITS_TO_A_TRY = 32 };
    return UNLIKELY(visit % VISITS_TO_A_TRY == 1);
}

/* If type is not TRACE_ENTER, a traced visit starts with an event of that type. */
HOT bool warm_open(Lane *lane, uint64_t key, unsigned how, TraceEventType type, uint64_t id)
{
    Node *node = warm_child(lane, lane->thread.top->salt, key);
    if (!node || !warm_has_room(lane) ||
        ((how & OPEN_MAY_WALK) && warm_would_walk(node->spot.left) && !node->target))
        return false;
    if (warm_only_counts(node)) {
        warm_push(lane, node, key, 0);
        return true;
    }
    if (UNLIKELY(!node->always_timed))
        return node == lane->hidden &&
               !((how & OPEN_MAY_WALK) && warm_would_walk(++node->visits)) &&
               frames_push_in_room(lane, lane->thread.top->node, key, FRAME_HIDDEN);
    if (!warm_read_clock(lane) || (lane->traced && !draft_enter(lane, true, node, type, id)))
        return false;
    if (!(how & OPEN_BRIEF))
        lane->credit = TASK_CREDIT;
    warm_push(lane, node, key, warm_exact(lane));
    return true;
}

/* With finished, the frame must be FRAME_FINISHED if it is timed; else it must not be. */
HOT bool warm_close(Lane *lane, uint64_t key, bool finished)
{
    Frame *top = lane->thread.top;
    if (UNLIKELY(top->key != key))
        return false;
    if (LIKELY(!(top->state & ~(unsigned)FRAME_HIDDEN))) {
        lane->thread.top = top - 1;
        return true;
    }
    if (!warm_is_exact(top->state ^ (finished ? FRAME_FINISHED : 0), 0) || !warm_can_close(top) ||
        !(finished || warm_read_clock(lane)) || (lane->traced && !draft_leaves(lane, !finished, 1)))
        return false;
    warm_pop_exact(lane, top);
    return true;
}

/* Counts an iteration, unless it is time to read the clock. */
HOT bool warm_keep_pace(Pace *pace)
{
    if (UNLIKELY(pace->since + 1 >= pace->stride))
        return false;
    pace->since++;
    return true;
}

/* Whole events, for constructs that need no more. */
HOT void event_open_with(Region *region, RegionPart part, unsigned how, TraceEventType type,
                         uint64_t id)
{
    Lane *lane = walk_claim_frames();
    if (!warm_done(lane, lane && warm_open(lane, tree_key(region->id, part), how, type, id)))
        frames_open_event(region, part, how, type, id);
}

HOT void event_open(Region *region, RegionPart part, unsigned how)
{
    event_open_with(region, part, how, TRACE_ENTER, 0);
}

HOT void event_close(Region *region, RegionPart part)
{
    Lane *lane = walk_claim_frames();
    if (!warm_done(lane, lane && warm_close(lane, tree_key(region->id, part), false)))
        frames_close_event(region, part);
}

/* Like event_close, for a frame that an earlier event may have marked FRAME_FINISHED. */
HOT void event_close_finished(Region *region)
{
    Lane *lane = walk_claim_frames();
    if (!warm_done(lane, lane && (UNLIKELY(lane->thread.top->state & FRAME_FINISHED)
                                      ? warm_close(lane, region->id, true)
                                      : warm_close(lane, region->id, false))))
        frames_close_event(region, PART_WHOLE);
}

#endif
