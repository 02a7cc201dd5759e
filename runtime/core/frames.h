/*
 * A thread's stack of open visits, in all cases; warm.h and walk.h have the short ways. All of
 * it but the whole events needs a claimed lane. Opening a frame may move the others.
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
    OPEN_BRIEF = 0x200,   /* tasks can run only directly in it, not deeper */
    OPEN_MAY_WALK = 0x400 /* its calls can be steps of a walk */
};

/* How many short tasks are clocked for a timed frame that they do not run directly in. */
enum { TASK_CREDIT = 16 };

/* The state that a construct's parts and a team's members take from it. */
enum { FRAME_INHERITED = FRAME_EXACT | FRAME_SAMPLED | FRAME_TRACED };

/* Whole events. If type is not TRACE_ENTER, a traced visit starts with an event of that type. */
void frames_open_event(Region *region, RegionPart part, unsigned how, TraceEventType type,
                       uint64_t id);
void frames_open_part_event(Region *region, RegionPart part);
void frames_close_event(Region *region, RegionPart part);

/* Counts a visit, and times it if the budget says so. */
Frame *frames_open(Lane *lane, Region *region, RegionPart part, unsigned how);

/* Opens a part of the construct that is on top. The time matters only if that is timed. */
Frame *frames_open_part(Lane *lane, Region *region, RegionPart part, uint64_t time);

/* Counts a visit that is timed as a leader's state and weight say, from the given time. */
Frame *frames_follow(Lane *lane, Node *node, uint64_t key, unsigned state, uint32_t weight,
                     uint64_t time);

/* Opens a frame that records nothing, but that a closing call can match. */
Frame *frames_hide(Lane *lane, uint64_t key);

/* The steps of opening a frame: push it, pick how it is timed, fold it, and start timing it. */
Frame *frames_push(Lane *lane, Node *node, uint64_t key);

/* The same on a stack that is known to have room, and in any state that needs no time. */
HOT Frame *frames_push_in_room(Lane *lane, Node *node, uint64_t key, unsigned state)
{
    Frame *frame = lane->thread.top + 1;
    frame->node = node;
    frame->key = key;
    frame->salt = node->salt;
    frame->state = state;
    atomic_signal_fence(memory_order_release);
    return lane->thread.top = frame;
}
unsigned frames_schedule(Lane *lane, Frame *frame);
unsigned frames_fold(Lane *lane, Frame *frame);
void frames_start(Lane *lane, Frame *frame, unsigned state, uint64_t time);

/* Closes the frame with this key, and any above it. */
void frames_close(Lane *lane, uint64_t key);

/* Closes the top frame. The time matters only if it is timed. */
void frames_pop(Lane *lane, uint64_t time);

/*
 * Closes whatever is open above the frame with this key, and returns that frame. Returns null and
 * closes nothing if there is none in the current task or team, or with any_level none at all.
 */
Frame *frames_unwind(Lane *lane, uint64_t key, bool any_level);

/* Closes this frame and all above it, with at most one reading of the clock. */
void frames_close_down_to(Lane *lane, const Frame *frame);

/* Closes every frame: at the release of the thread's team, if it is a worker, or else now. */
void frames_close_all(Lane *lane);

/* Closes what has ended with no call: a stretch of iterations, or a worker's last wait. */
void frames_tidy(Lane *lane);

/* Whether the thread is a worker whose timed team has yet to end. */
bool frames_await_release(const Lane *lane);

/* Traces a point event at a fresh reading of the clock. */
void frames_log_point(Lane *lane, TraceEventType type, const uint64_t *numbers, unsigned count);

/* Reads the clock for a paced frame whose stride has passed. */
void frames_checkpoint(Lane *lane, Pace *pace);

/* When a paced frame's last iteration ended, at the latest by limit. */
uint64_t frames_pace_end(const Lane *lane, const Pace *pace, Node *doubter, uint64_t limit);

HOT uint64_t frames_opening_time(Lane *lane, const Frame *frame, unsigned how)
{
    bool shared = (how & OPEN_AT_LAST) && (frame[-1].state & FRAME_TIMED);
    return shared ? lane->thread.last : lane_now(lane);
}

/* A fresh reading of the clock if the top frame is timed. */
HOT uint64_t frames_time_if_needed(Lane *lane)
{
    return lane->thread.top->state & FRAME_TIMED ? lane_now(lane) : 0;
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

HOT void frames_end_untimed_task(Lane *lane, const Frame *frame)
{
    uint64_t guess = frame->state & FRAME_PIECE ? 0 : frame->node->guess;
    lane->credit = frame->credit;
    lane->thread.task_ticks += guess;
    frame[-1].node->guessed += guess;
}

/* Follows the adding of a timed task's ticks to the thread's. */
HOT void frames_end_timed_task(Lane *lane, const Frame *frame)
{
    bool was_short = lane->thread.task_ticks - frame->task_ticks < lane->spending.long_ticks;
    lane->burden = frame->burden;
    lane->credit = frame->credit - (frame->credit && was_short);
}

#endif
