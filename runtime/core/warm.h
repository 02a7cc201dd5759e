/*
 * Shortcuts for warm events: a path seen before, on top of the stack, counted or timed exactly.
 * Each does what frames.h would, or returns false having changed nothing that matters, and then the
 * event goes the general way. They make no calls and take few jumps, since a system call in the
 * OpenMP library can leave every jump unpredicted.
 */
#ifndef OPARI_CORE_WARM_H
#define OPARI_CORE_WARM_H

#include "runtime/core/frames.h"

/* Marks the general way of an event, so that its shortcut need save no registers. */
#define GENERAL static __attribute__((noinline))

/* Ends a shortcut that began with lane_claim_quickly. Returns whether the event is dealt with. */
HOT bool warm_done(Lane *lane, bool done)
{
    if (UNLIKELY(!lane))
        return lanes_are_closed();
    lane_release(lane);
    return LIKELY(done);
}

/* Drafts the trace events of one moment. They count only once warm_commit accepts them. */
typedef struct {
    uint8_t *next;
    uint64_t numbers; /* all of them, or-ed, to tell whether they were short */
    bool needs_time;
} Draft;

HOT void draft_bytes(Draft *draft, uint64_t number, uint64_t wide)
{
    uint16_t bytes = (uint16_t)((number & 0x7f) | wide << 7 | number >> 7 << 8);
    __builtin_memcpy(draft->next, &bytes, sizeof bytes);
    draft->next += 1 + wide;
    draft->numbers |= number;
}

HOT void draft_number(Draft *draft, uint64_t number)
{
    draft_bytes(draft, number, number >= 0x80);
}

/* Head is from log_head. */
HOT void draft_event(const Lane *lane, Draft *draft, uint64_t head)
{
    uint64_t bytes = head | draft->needs_time;
    __builtin_memcpy(draft->next, &bytes, sizeof bytes);
    draft->next += head >> LOG_HEAD_SIZE_SHIFT;
    /* A time always takes two bytes, so that no later store's address waits for the clock. */
    if (draft->needs_time)
        draft_bytes(draft, lane->thread.last - lane->log.time, 1);
    draft->needs_time = false;
}

HOT void draft_plain(const Lane *lane, Draft *draft, TraceEventType type)
{
    draft_event(lane, draft, 2 * (uint64_t)type | UINT64_C(1) << LOG_HEAD_SIZE_SHIFT);
}

/* Follow a commit with log_keep_identity. */
HOT void draft_identity(const Lane *lane, Draft *draft, TraceEventType type, uint64_t id)
{
    draft_plain(lane, draft, type);
    draft_number(draft, log_difference(lane, type, id));
}

/* A fresh draft is at the last reading of the clock; else at the time of the previous event. */
HOT bool draft_begin(const Lane *lane, Draft *draft, bool fresh)
{
    *draft = (Draft){.next = lane->log.next, .needs_time = fresh};
    return LIKELY(lane->log.next < lane->log.limit) &&
           (fresh || LIKELY(lane->log.time == lane->thread.last));
}

HOT bool draft_commit(Lane *lane, const Draft *draft)
{
    if (UNLIKELY(draft->numbers >= LOG_SHORT_TICKS))
        return false;
    lane->log.time = lane->thread.last;
    log_commit(&lane->log, draft->next);
    return true;
}

/* Traces one event, and then perhaps one with an identity; TRACE_ENTER as type stands for none. */
HOT bool warm_trace(Lane *lane, bool fresh, uint64_t head, TraceEventType type, uint64_t id)
{
    Draft draft;
    if (!draft_begin(lane, &draft, fresh))
        return false;
    if (head)
        draft_event(lane, &draft, head);
    if (type != TRACE_ENTER)
        draft_identity(lane, &draft, type, id);
    if (!draft_commit(lane, &draft))
        return false;
    if (type != TRACE_ENTER)
        log_keep_identity(lane, type, id);
    return true;
}

#define WARM_LEAVE (2 * (uint64_t)TRACE_LEAVE | UINT64_C(1) << LOG_HEAD_SIZE_SHIFT)

HOT bool warm_read_clock(Lane *lane)
{
    if (UNLIKELY(!lane->cycles))
        return false;
    lane->readings++;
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

HOT bool warm_has_room(const Lane *lane, int frames)
{
    return LIKELY(lane->thread.top + frames <= lane->last_frame);
}

HOT bool warm_only_counts(const Node *node)
{
    return LIKELY(node->visits + 1 < node->due);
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

/* If type is not TRACE_ENTER, a traced visit starts with an event of that type. */
HOT bool warm_open(Lane *lane, uint64_t key, unsigned how, TraceEventType type, uint64_t id)
{
    Node *node = warm_child(lane, lane->thread.top->salt, key);
    if (!node || !warm_has_room(lane, 1))
        return false;
    if (warm_only_counts(node)) {
        warm_push(lane, node, key, 0);
        return true;
    }
    if (UNLIKELY(node->due != DUE_EXACT) || !warm_read_clock(lane) ||
        (lane->traced && !warm_trace(lane, true, node->head, type, id)))
        return false;
    if (!(how & OPEN_BRIEF))
        lane->credit = TASK_CREDIT;
    warm_push(lane, node, key, warm_exact(lane));
    return true;
}

/*
 * Opens a frame that is timed if the one on top is, whose state may also have the bits in also.
 * Unless it is fresh, it starts at the last reading of the clock.
 */
HOT bool warm_follow(Lane *lane, uint64_t key, unsigned also, bool fresh)
{
    const Frame *leader = lane->thread.top;
    Node *node = warm_child(lane, leader->salt, key);
    if (!node || !warm_has_room(lane, 1) || UNLIKELY(node == lane->hidden))
        return false;
    if (LIKELY(leader->state == also)) {
        warm_push(lane, node, key, 0);
        return true;
    }
    if (!warm_is_exact(leader->state, also) || (fresh && !warm_read_clock(lane)) ||
        (lane->traced && !warm_trace(lane, fresh, node->head, TRACE_ENTER, 0)))
        return false;
    warm_push(lane, node, key, warm_exact(lane) | FRAME_FOLLOWS);
    return true;
}

/* The same under a team's frame. */
HOT bool warm_follow_team(Lane *lane, uint64_t key, bool fresh)
{
    unsigned state = lane->thread.top->state;
    return LIKELY(state & FRAME_TEAM) &&
           warm_follow(lane, key, FRAME_TEAM | (state & FRAME_WORKER), fresh);
}

/* A sampled visit closes the general way, but must not see the time that this takes. */
HOT bool warm_end_sample(Lane *lane, Frame *frame)
{
    if ((frame->state & (FRAME_SAMPLED | FRAME_FINISHED)) != FRAME_SAMPLED)
        return false;
    clock_await_instructions();
    if (warm_read_clock(lane))
        frame->state |= FRAME_FINISHED;
    return false;
}

/* With finished, the frame must be FRAME_FINISHED if it is timed; else it must not be. */
HOT bool warm_close(Lane *lane, uint64_t key, bool finished)
{
    Frame *top = lane->thread.top;
    if (UNLIKELY(top->key != key))
        return false;
    if (LIKELY(!top->state)) {
        lane->thread.top = top - 1;
        return true;
    }
    if (!warm_is_exact(top->state ^ (finished ? FRAME_FINISHED : 0), 0))
        return warm_end_sample(lane, top);
    if (!warm_can_close(top) || !(finished || warm_read_clock(lane)) ||
        (lane->traced && !warm_trace(lane, !finished, WARM_LEAVE, TRACE_ENTER, 0)))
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
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && warm_open(lane, tree_key(region->id, part), how, type, id)))
        frames_open_event(region, part, how, type, id);
}

HOT void event_open(Region *region, RegionPart part, unsigned how)
{
    event_open_with(region, part, how, TRACE_ENTER, 0);
}

HOT void event_close(Region *region, RegionPart part)
{
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && warm_close(lane, tree_key(region->id, part), false)))
        frames_close_event(region, part);
}

/* Like event_close, for a frame that an earlier event may have marked FRAME_FINISHED. */
HOT void event_close_finished(Region *region)
{
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && (UNLIKELY(lane->thread.top->state & FRAME_FINISHED)
                                      ? warm_close(lane, region->id, true)
                                      : warm_close(lane, region->id, false))))
        frames_close_event(region, PART_WHOLE);
}

#endif
