/*
 * A thread's stack of open visits. What a warm event needs is inline here; the rest is in frames.c.
 * All of it needs a claimed lane. Opening a frame may move the others.
 */
#ifndef OPARI_CORE_FRAMES_H
#define OPARI_CORE_FRAMES_H

#include "runtime/core/lane.h"
#include "runtime/core/log.h"
#include "runtime/core/tree.h"

/* How to open a frame: these bits, and the NodeTrait ones. */
enum {
    OPEN_TRAITS = 0xff,
    OPEN_AT_LAST = 0x100, /* no code has run since the frame below began */
    OPEN_BRIEF = 0x200    /* tasks can run only directly in it, not deeper */
};

/* How many short tasks are clocked for a timed frame that they do not run directly in. */
enum { TASK_CREDIT = 16 };

/* The state that a construct's parts and a team's members take from it. */
enum { FRAME_INHERITED = FRAME_EXACT | FRAME_SAMPLED | FRAME_TRACED };

Frame *frames_open_slowly(Lane *lane, Region *region, RegionPart part, unsigned how);
Frame *frames_open_due(Lane *lane, Node *node, uint64_t key, unsigned how);
void frames_close_slowly(Lane *lane, uint64_t key);
void frames_review(Lane *lane, const Frame *frame, uint64_t ticks);

/* Opens a frame that records nothing, but that a closing call can match. */
Frame *frames_hide(Lane *lane, uint64_t key);

/* Picks how the visit just counted is timed: FRAME_EXACT, FRAME_SAMPLED or 0. */
unsigned frames_schedule(Lane *lane, Frame *frame);

/* Marks a frame whose node folds far; returns the state bits that this adds. */
unsigned frames_fold(Lane *lane, Frame *frame);

/* Closes what has ended with no call: a stretch of iterations, or a worker's last wait. */
void frames_tidy(Lane *lane);

/*
 * Closes whatever is open above the frame with this key, and returns that frame. Returns null and
 * closes nothing if there is none in the current task or team, or with any_level none at all.
 */
Frame *frames_unwind_slowly(Lane *lane, uint64_t key, bool any_level);

/* Closes the top frame. The time matters only if it is timed. */
void frames_pop(Lane *lane, uint64_t time);

/* Closes this frame and all above it, with at most one reading of the clock. */
void frames_close_down_to(Lane *lane, const Frame *frame);

/* Closes every frame: at the release of the thread's team, if it is a worker, or else now. */
void frames_close_all(Lane *lane);

/* Whether the thread is a worker whose timed team has yet to end. */
bool frames_await_release(const Lane *lane);

/* Traces a point event at a fresh reading of the clock. */
void frames_log_point(Lane *lane, TraceEventType type, const uint64_t *numbers, unsigned count);

/* Reads the clock for a paced frame whose stride has passed. */
void frames_checkpoint(Lane *lane, Pace *pace);

/* When a paced frame's last iteration ended, at the latest by limit. */
uint64_t frames_pace_end(const Lane *lane, const Pace *pace, Node *doubter, uint64_t limit);

HOT Frame *frames_push(Lane *lane, Node *node, uint64_t key)
{
    if (UNLIKELY(lane->thread.top == lane->last_frame))
        lane_grow_stack(lane);
    Frame *frame = lane->thread.top + 1;
    frame->node = node;
    frame->key = key;
    frame->salt = node->salt;
    frame->state = 0;
    atomic_signal_fence(memory_order_release);
    return lane->thread.top = frame;
}

/* Begins timing a frame. */
HOT void frames_start(Lane *lane, Frame *frame, unsigned state, uint64_t time)
{
    frame->start = time - lane->thread.task_ticks;
    atomic_signal_fence(memory_order_release);
    frame->state = state;
    if (state & FRAME_TRACED)
        log_plain(lane, LOG_FIRST_NODE + (uint64_t)frame->node->number, time);
}

HOT uint64_t frames_opening_time(Lane *lane, const Frame *frame, unsigned how)
{
    bool shared = (how & OPEN_AT_LAST) && (frame[-1].state & FRAME_TIMED);
    return shared ? lane->thread.last : lane_now(lane);
}

/* Counts a visit, and times it if the budget says so. */
HOT Frame *frames_visit(Lane *lane, Node *node, uint64_t key, unsigned how)
{
    if (++node->visits < node->due)
        return frames_push(lane, node, key);
    if (UNLIKELY(node->due != DUE_EXACT))
        return frames_open_due(lane, node, key, how);
    Frame *frame = frames_push(lane, node, key);
    node->exact++;
    if (!(how & OPEN_BRIEF))
        lane->credit = TASK_CREDIT;
    frames_start(lane, frame, FRAME_EXACT | lane->traced, frames_opening_time(lane, frame, how));
    return frame;
}

HOT Frame *frames_open(Lane *lane, Region *region, RegionPart part, unsigned how)
{
    uint64_t key = tree_key(region->id, part);
    Node *node = table_find(&lane->edges, lane->thread.top->salt + key);
    if (UNLIKELY(!node || lane_is_off(lane)))
        return frames_open_slowly(lane, region, part, how);
    return frames_visit(lane, node, key, how);
}

/* Counts a visit that is timed as a leader's state and weight say, from the given time. */
HOT Frame *frames_follow(Lane *lane, Node *node, uint64_t key, unsigned state, uint32_t weight,
                         uint64_t time)
{
    Frame *frame = frames_push(lane, node, key);
    node->visits++;
    if (state & FRAME_INHERITED) {
        node->exact += state & FRAME_EXACT;
        frame->weight = weight;
        frame->readings = lane->readings;
        frames_start(lane, frame, (state & FRAME_INHERITED) | FRAME_FOLLOWS, time);
    }
    return frame;
}

/* Opens a part of the construct that is on top. The time matters only if that is timed. */
HOT Frame *frames_open_part(Lane *lane, Region *region, RegionPart part, uint64_t time)
{
    const Frame *whole = lane->thread.top;
    uint64_t key = tree_key(region->id, part);
    if (UNLIKELY(whole->state & FRAME_HIDDEN))
        return frames_hide(lane, key);
    Node *node = table_find(&lane->edges, whole->salt + key);
    if (UNLIKELY(!node))
        node = tree_child(lane, tree_home_of(whole->node), region, part, 0);
    if (UNLIKELY(node == lane->hidden))
        return frames_hide(lane, key);
    return frames_follow(lane, node, key, whole->state, whole->weight, time);
}

/* A fresh reading of the clock if the top frame is timed. */
HOT uint64_t frames_time_if_needed(Lane *lane)
{
    return lane->thread.top->state & FRAME_TIMED ? lane_now(lane) : 0;
}

HOT Frame *frames_unwind(Lane *lane, uint64_t key, bool any_level)
{
    Frame *top = lane->thread.top;
    return LIKELY(top->key == key) ? top : frames_unwind_slowly(lane, key, any_level);
}

/* The ticks since a frame began. Guesses at untimed tasks can make them negative. */
HOT int64_t frames_elapsed(const Lane *lane, const Frame *frame, uint64_t time)
{
    return (int64_t)(time - lane->thread.task_ticks - frame->start);
}

HOT void frames_note_extremes(Node *node, uint64_t ticks)
{
    if (UNLIKELY(ticks < node->min))
        node->min = ticks;
    if (UNLIKELY(ticks > node->max))
        node->max = ticks;
}

HOT bool frames_is_plain_exact(unsigned state, unsigned also)
{
    return (state & ~(FRAME_TRACED | FRAME_FOLLOWS | also)) == FRAME_EXACT;
}

/* Like frames_pop, for a frame that is timed exactly and is nothing else. */
HOT void frames_pop_exact(Lane *lane, Frame *frame, uint64_t time)
{
    Node *node = frame->node;
    int64_t elapsed = frames_elapsed(lane, frame, time);
    uint64_t ticks = (uint64_t)MAX(elapsed, 0);
    lane->thread.top = frame - 1;
    node->ticks += ticks;
    frames_note_extremes(node, ticks);
    if (frame->state & FRAME_TRACED)
        log_plain(lane, TRACE_LEAVE, time);
    if (UNLIKELY(--node->review == 0))
        frames_review(lane, frame, ticks);
}

HOT void frames_end_untimed_task(Lane *lane, const Frame *frame)
{
    uint64_t guess = frame->state & FRAME_PIECE ? 0 : frame->node->guess;
    lane->credit = frame->credit;
    lane->thread.task_ticks += guess;
    frame[-1].node->guessed += guess;
}

/* Closes the frame with this key, and any above it. */
HOT void frames_close(Lane *lane, uint64_t key)
{
    Frame *top = lane->thread.top;
    if (LIKELY(top->key == key && !top->state))
        lane->thread.top = top - 1;
    else if (LIKELY(top->key == key && frames_is_plain_exact(top->state, FRAME_FINISHED)))
        frames_pop_exact(lane, top,
                         top->state & FRAME_FINISHED ? lane->thread.last : lane_now(lane));
    else
        frames_close_slowly(lane, key);
}

/* Whole events, for constructs that need no more. */
HOT void event_open(Region *region, RegionPart part, unsigned how)
{
    Lane *lane = lane_claim();
    if (lane) {
        frames_open(lane, region, part, how);
        lane_release(lane);
    }
}

HOT void event_close(Region *region, RegionPart part)
{
    Lane *lane = lane_claim();
    if (lane) {
        frames_close(lane, tree_key(region->id, part));
        lane_release(lane);
    }
}

#endif
