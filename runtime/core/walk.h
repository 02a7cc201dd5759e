/*
 * The library's side of the walk in opari/walk.h. A thread on a walk keeps its open visits in their
 * nodes, above its top frame, and its lane stays claimed between events. An event that no step can
 * take ends the walk: it lands, which gives each of those visits a frame.
 *
 * Tasks, recursion, sampled visits and first visits always have frames.
 */
#ifndef OPARI_CORE_WALK_H
#define OPARI_CORE_WALK_H

#include "runtime/core/lane.h"
#include "runtime/core/tree.h"

/* The rest of a spot's modes. They stand for the FrameState bits of the same names. */
enum {
    SPOT_TEAM = 16,
    SPOT_WORKER = 32,
    SPOT_CLOSING = 64,
    SPOT_FOLLOWS = 128,
    SPOT_FINISHED = 256
};

/* With no id or mode: a guess that is never right, and where a thread is that does not walk. */
extern struct pomp_spot walk_nowhere;

/* Whether programs may skip calls: not if another library takes some of them in place of this. */
extern bool walk_may_inline;

HOT Node *walk_node(const struct pomp_spot *spot)
{
    return (Node *)((char *)spot - offsetof(Node, spot));
}

HOT Lane *walk_lane(void)
{
    return (Lane *)((char *)pomp_walker.gate - offsetof(Lane, gate));
}

HOT struct pomp_spot *walk_open_spot(void)
{
    return pomp_walker.at->open;
}

HOT bool walk_is_idle(unsigned state)
{
    return state >= WALKER_TIMING || state == POMP_WALKER_COUNTING;
}

HOT void walk_set_state(unsigned state)
{
    atomic_signal_fence(memory_order_seq_cst);
    pomp_walker.state = state;
    atomic_signal_fence(memory_order_seq_cst);
}

/* The team that a closing barrier ends, through the construct that may lie between. */
HOT struct pomp_spot *walk_team_of(const struct pomp_spot *barrier)
{
    struct pomp_spot *parent = barrier->after.open;
    return parent->mode & SPOT_TEAM ? parent : parent->after.open;
}

/* A construct's barrier is counted whenever the construct is, whatever the gate says. */
HOT struct pomp_spot *walk_into_barrier(uint64_t id, unsigned mode)
{
    struct pomp_spot *spot = pomp_walker.at->guess;
    return LIKELY(spot->id == id) ? pomp_walk_into(spot, POMP_SPOT_PART | mode) : NULL;
}

/* Gives a new node its spot. */
void walk_admit(Node *node, uint64_t id);

/* Starts a walk from the top frame of a claimed lane, and leaves the walker busy. */
void walk_start(Lane *lane);

/* Ends the lane's walk, unless a step has been interrupted. Returns whether it now has the lane. */
bool walk_land(Lane *lane);

/* The same, for a caller that does not want the lane. */
void walk_put_aside(Lane *lane);

/* Ends the walk of a busy walker, and releases its lane. */
void walk_stop(void);

/* The spot of a child that a step could open, or null. */
struct pomp_spot *walk_child(Lane *lane, Node *parent, Region *region, RegionPart part);

/* Makes that the guess, if there is one. */
void walk_learn(Lane *lane, Region *region, RegionPart part);

/* Whether a construct is filtered out and ends its region. Its barrier is then the team's own. */
bool walk_passes_over(Lane *lane, Region *region);

/* Like walk_claim, for a thread that does not walk. */
Lane *walk_claim_anew(RegionPart part);

/* Begins a step of a walk that is under way. Returns null if there can be none. */
HOT Lane *walk_resume(void)
{
    unsigned state = pomp_walker.state;
    if (UNLIKELY(!walk_is_idle(state)) || UNLIKELY(lane_is_off(walk_lane())))
        return NULL;
    walk_set_state(POMP_WALKER_BUSY);
    return walk_lane();
}

/* Makes sure of the guess. */
HOT void walk_expect(Lane *lane, Region *region, RegionPart part)
{
    if (UNLIKELY(pomp_walker.at->guess->id != region->id))
        walk_learn(lane, region, part);
}

/* Begins a step that opens this part. It starts a walk if need be. */
HOT Lane *walk_claim(Region *region, RegionPart part)
{
    Lane *lane = walk_resume();
    if (UNLIKELY(!lane) && !(lane = walk_claim_anew(part)))
        return NULL;
    walk_expect(lane, region, part);
    return lane;
}

/* Whether the guess is right, but has yet to learn its first part. */
HOT bool walk_lacks_part(Region *region)
{
    const struct pomp_spot *whole = pomp_walker.at->guess;
    return UNLIKELY(!whole->partner) && whole->id == region->id &&
           walk_node(whole)->part == PART_WHOLE;
}

HOT void walk_learn_part(Lane *lane, Region *region, RegionPart part)
{
    struct pomp_spot *whole = pomp_walker.at->guess;
    whole->partner = walk_child(lane, walk_node(whole), region, part);
}

HOT bool walk_end_timed_step(const Lane *lane, bool taken)
{
    if (LIKELY(taken))
        walk_set_state(lane->cycles ? WALKER_TIMING : WALKER_CALLING);
    return taken;
}

HOT bool walk_end_counted_step(bool taken)
{
    if (taken)
        walk_set_state(walk_may_inline ? POMP_WALKER_COUNTING : WALKER_CALLING);
    else
        walk_stop();
    return taken;
}

/*
 * Takes the timed or the counted step for an event, on a lane from walk_claim or walk_resume. If
 * neither can be taken, this is false and the thread has landed.
 */
#define WALK(lane, timed, counted)                                                                 \
    ((lane) && (walk_end_timed_step(lane, timed) || walk_end_counted_step(counted)))

HOT bool walk_enter_timing(void)
{
    if (UNLIKELY(lane_is_off(walk_lane())))
        return false;
    walk_set_state(POMP_WALKER_BUSY);
    return true;
}

HOT bool walk_leave_timing(bool taken)
{
    walk_set_state(WALKER_TIMING);
    return LIKELY(taken);
}

/* A program that could take this step itself would not have called. */
HOT bool walk_note_call(struct pomp_spot *spot)
{
    if (LIKELY(spot))
        walk_node(spot)->called = true;
    return spot;
}

/*
 * Takes a step of the same sort as the last, with no call, or does nothing if nothing is measured.
 * If this is false, go on with WALK.
 */
#define WALK_QUICKLY(timed, counted)                                                               \
    __extension__({                                                                                \
        unsigned state = pomp_walker.state;                                                        \
        LIKELY(state == WALKER_TIMING) ? walk_enter_timing() && walk_leave_timing(timed)           \
        : LIKELY(state == POMP_WALKER_COUNTING)                                                    \
            ? (pomp_walk_enter(), walk_note_call(pomp_walk_leave(counted)))                        \
            : state == POMP_WALKER_SILENT;                                                         \
    })

HOT void walk_forget(Lane *lane, struct pomp_walker *walker)
{
    walker->at = &walk_nowhere.inside;
    lane->walker = NULL;
    atomic_signal_fence(memory_order_seq_cst);
    walker->state = WALKER_STANDING;
}

/* Like lane_claim_quickly. It also ends a walk that has no visit open. */
HOT Lane *walk_claim_frames(void)
{
    Lane *lane = lane_claim_quickly();
    if (LIKELY(lane) || !(lane = walk_resume()))
        return lane;
    if (!(walk_open_spot()->mode & POMP_SPOT_BASE)) {
        walk_set_state(WALKER_CALLING);
        return NULL;
    }
    walk_forget(lane, &pomp_walker);
    return lane;
}

#endif
