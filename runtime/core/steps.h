/*
 * The steps of a walk for visits that are timed exactly. Each is false if it does not apply, and
 * has then at most read the clock.
 */
#ifndef OPARI_CORE_STEPS_H
#define OPARI_CORE_STEPS_H

#include "runtime/core/draft.h"
#include "runtime/core/frames.h"
#include "runtime/core/walk.h"

/* How to take a step. */
enum {
    STEP_QUICK = 1,  /* by the cycle counter and with no call, or not at all */
    STEP_AT_LAST = 2 /* no code has run since the last reading of the clock */
};

HOT uint64_t step_time(Lane *lane, unsigned how)
{
    if (how & STEP_AT_LAST)
        return lane->thread.last;
    lane->burden += lane->reading_cost;
    return lane->thread.last = how & STEP_QUICK ? clock_cycles() : clock_read(lane->cycles);
}

/* Traces the events of one step, by a draft if it is quick. */
#define STEP_TRACE(lane, how, drafting, logging)                                                   \
    (!(lane)->traced || ((how)&STEP_QUICK ? LIKELY(drafting) : ((logging), true)))

HOT bool step_trace_enter(Lane *lane, const Node *node, unsigned how)
{
    return STEP_TRACE(lane, how, draft_enter(lane, !(how & STEP_AT_LAST), node, TRACE_ENTER, 0),
                      log_enter(lane, node, lane->thread.last));
}

HOT bool step_trace_leaves(Lane *lane, unsigned count, unsigned how)
{
    return STEP_TRACE(lane, how, draft_leaves(lane, !(how & STEP_AT_LAST), count),
                      log_leaves(lane, count));
}

HOT void step_into(Node *node, uint64_t time, unsigned mode)
{
    node->visits++;
    node->exact++;
    node->since = time;
    node->spot.mode = POMP_SPOT_TIMED | mode;
    pomp_walker.at = &node->spot.inside;
}

HOT void step_record(Node *node, uint64_t time)
{
    uint64_t ticks = time - node->since;
    node->since = 0;
    if (UNLIKELY(ticks < node->min || ticks > node->max)) {
        /* Another processor's counter can be a little behind. */
        ticks = (uint64_t)MAX((int64_t)ticks, 0);
        frames_note_extremes(node, ticks);
    }
    node->ticks += ticks;
}

HOT void step_out(Node *node, uint64_t time)
{
    step_record(node, time);
    pomp_walker.at = &node->spot.after;
}

HOT bool step_is_in(uint64_t id, unsigned ignored, unsigned mode)
{
    const struct pomp_spot *open = walk_open_spot();
    return LIKELY(open->id == id) && LIKELY((open->mode & ~ignored) == (POMP_SPOT_TIMED | mode));
}

/* The guess, if it is right and its own budget has it timed. */
HOT Node *step_leader(uint64_t id)
{
    const struct pomp_spot *spot = pomp_walker.at->guess;
    return LIKELY(spot->id == id) && LIKELY(walk_node(spot)->always_timed) ? walk_node(spot) : NULL;
}

HOT bool step_enter_node(Lane *lane, Node *node, unsigned mode, unsigned how)
{
    uint64_t time = step_time(lane, how);
    if (!step_trace_enter(lane, node, how))
        return false;
    step_into(node, time, mode);
    return true;
}

HOT bool step_open(Lane *lane, uint64_t id, unsigned how)
{
    Node *node = step_leader(id);
    return node && step_enter_node(lane, node, 0, how);
}

/* Opens what is timed because the open visit is. */
HOT bool step_follow(Lane *lane, uint64_t id, unsigned mode, unsigned how)
{
    const struct pomp_spot *spot = pomp_walker.at->guess;
    return LIKELY(spot->id == id) && step_enter_node(lane, walk_node(spot), mode, how);
}

/* The budget's review needs a frame. */
HOT bool step_can_close(const Node *node)
{
    return LIKELY(node->review > 1);
}

HOT bool step_leave_node(Lane *lane, Node *node, unsigned how)
{
    uint64_t time = step_time(lane, how);
    if (!step_trace_leaves(lane, 1, how))
        return false;
    step_out(node, time);
    return true;
}

HOT bool step_close_as(Lane *lane, uint64_t id, unsigned mode, unsigned how)
{
    Node *node = walk_node(walk_open_spot());
    if (!step_is_in(id, 0, mode) || !step_can_close(node) || !step_leave_node(lane, node, how))
        return false;
    node->review--;
    return true;
}

HOT bool step_close(Lane *lane, uint64_t id, unsigned how)
{
    return step_close_as(lane, id, 0, how);
}

/* For a visit that an earlier event may have marked SPOT_FINISHED. */
HOT bool step_close_finished(Lane *lane, uint64_t id, unsigned how)
{
    return LIKELY(walk_open_spot()->mode & SPOT_FINISHED)
               ? step_close_as(lane, id, SPOT_FINISHED, how | STEP_AT_LAST)
               : step_close(lane, id, how);
}

#endif
