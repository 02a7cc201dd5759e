/* Worksharing constructs and barriers. A construct's barrier is timed whenever the construct is. */
#include "runtime/core/worksharing.h"

#include "runtime/core/teams.h"
#include "runtime/core/warm.h"

enum { WORKSHARING = NODE_SYNCHRONISES | NODE_HAS_PARTS };

/* Only the team's release can end this construct, so it is timed whenever the team is. */
static Frame *open_with_team(Lane *lane, Region *region)
{
    const Frame *team = lane->thread.top;
    Node *node = tree_child(lane, tree_home_of(team->node), region, PART_WHOLE, WORKSHARING);
    if (UNLIKELY(node == lane->hidden || lane_is_off(lane)))
        return frames_hide(lane, region->id);
    uint64_t time =
        region->flags & POMP_STARTS_REGION ? lane->thread.last : frames_time_if_needed(lane);
    lane->credit = team->state & FRAME_TIMED ? TASK_CREDIT : 0;
    return frames_follow(lane, node, region->id, team->state, team->weight, time);
}

GENERAL void enter_with_flags(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    bool in_team = lane->thread.top->state & FRAME_TEAM;
    bool at_last = in_team && (region->flags & POMP_STARTS_REGION);
    Frame *frame =
        in_team && (region->flags & POMP_ENDS_REGION)
            ? open_with_team(lane, region)
            : frames_open(lane, region, PART_WHOLE, WORKSHARING | (at_last ? OPEN_AT_LAST : 0));
    if ((region->flags & POMP_KEEPS_BARRIER) && (frame->state & FRAME_TIMED)) {
        frame->pace = (Pace){.mark = lane->thread.last, .stride = 1};
        frame->state |= FRAME_PACED;
    }
    lane_release(lane);
}

HOT bool only_ends_region(Region *region)
{
    return LIKELY((region->flags & (POMP_ENDS_REGION | POMP_KEEPS_BARRIER)) == POMP_ENDS_REGION);
}

HOT bool warm_open_with_team(Lane *lane, Region *region)
{
    if (!only_ends_region(region) ||
        !warm_follow_team(lane, region->id, !(region->flags & POMP_STARTS_REGION)))
        return false;
    lane->credit = lane->thread.top->state ? TASK_CREDIT : 0;
    return true;
}

static void enter(Region *region)
{
    if (!(region->flags & (POMP_STARTS_REGION | POMP_ENDS_REGION | POMP_KEEPS_BARRIER))) {
        event_open(region, PART_WHOLE, WORKSHARING);
        return;
    }
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && warm_open_with_team(lane, region)))
        enter_with_flags(region);
}

Frame *worksharing_open_kept_barrier(Lane *lane)
{
    Frame *whole = lane->thread.top;
    const Region same_id = {.id = whole->key};
    Node model = {.region = whole->node->region, .part = PART_BARRIER};
    Node *barrier = tree_child_like(lane, tree_home_of(whole->node), &model);
    uint64_t time = frames_pace_end(lane, &whole->pace, barrier, clock_read(lane->cycles));
    return frames_open_part(lane, &same_id, PART_BARRIER, time);
}

/* Returns the barrier's frame, or null if the construct is not open. */
static Frame *reach_barrier(Lane *lane, Region *region)
{
    frames_tidy(lane);
    if (lane->thread.top->key == tree_key(region->id, PART_BARRIER))
        return lane->thread.top;
    const Frame *whole = frames_unwind(lane, region->id, false);
    if (!whole)
        return NULL;
    if (whole->state & FRAME_PACED)
        return worksharing_open_kept_barrier(lane);
    return frames_open_part(lane, region, PART_BARRIER, frames_time_if_needed(lane));
}

static void close_with_barrier(Lane *lane, Region *region)
{
    Frame *barrier = reach_barrier(lane, region);
    if (!barrier)
        return;
    bool ends_team = (region->flags & POMP_ENDS_REGION) && (barrier[-2].state & FRAME_TEAM) &&
                     !(barrier->state & FRAME_HIDDEN);
    if (ends_team)
        team_close_with(barrier);
    else
        frames_close_down_to(lane, barrier - 1);
}

GENERAL void leave_with_barrier(Region *region)
{
    Lane *lane = lane_claim();
    if (lane) {
        close_with_barrier(lane, region);
        lane_release(lane);
    }
}

HOT bool warm_end_team(Lane *lane, Region *region)
{
    const Frame *whole = lane->thread.top;
    if (!only_ends_region(region) ||
        UNLIKELY(whole->key != region->id || !(whole[-1].state & FRAME_TEAM)) ||
        !warm_follow(lane, tree_key(region->id, PART_BARRIER), 0, true))
        return false;
    team_close_with(lane->thread.top);
    return true;
}

static void leave(Region *region)
{
    if (!(region->flags & (POMP_ENDS_REGION | POMP_KEEPS_BARRIER))) {
        event_close_finished(region);
        return;
    }
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && warm_end_team(lane, region)))
        leave_with_barrier(region);
}

#define WORKSHARING_CALLS(construct)                                                               \
    void pomp_##construct##_enter(Region *region) __attribute__((alias("enter")));                 \
    void pomp_##construct##_exit(Region *region) __attribute__((alias("leave")))

WORKSHARING_CALLS(for);
WORKSHARING_CALLS(sections);
WORKSHARING_CALLS(single);
WORKSHARING_CALLS(scope);
WORKSHARING_CALLS(workshare);

/* A single's self time is that of its body, so the body needs no frame. */
void pomp_single_begin(Region *region)
{
    (void)region;
}

void pomp_single_end(Region *region)
{
    (void)region;
}

GENERAL void work_done(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    Frame *frame = frames_unwind(lane, region->id, false);
    if (frame && (frame->state & FRAME_PACED) && ++frame->pace.since >= frame->pace.stride)
        frames_checkpoint(lane, &frame->pace);
    lane_release(lane);
}

HOT bool warm_work_done(Lane *lane, Region *region)
{
    Frame *frame = lane->thread.top;
    if (UNLIKELY(frame->key != region->id))
        return false;
    if (UNLIKELY(!(frame->state & FRAME_PACED)))
        return true;
    return warm_keep_pace(&frame->pace);
}

void pomp_work_done(Region *region)
{
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && warm_work_done(lane, region)))
        work_done(region);
}

/* Else the descriptor is that of the construct which the barrier closes. */
HOT bool is_explicit(Region *region)
{
    return LIKELY(*pomp_text(region, &region->kind) == 'b');
}

GENERAL void enter_implicit(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    if (frames_unwind(lane, region->id, false))
        frames_open_part(lane, region, PART_BARRIER, frames_time_if_needed(lane));
    lane_release(lane);
}

void pomp_barrier_enter(Region *region)
{
    if (is_explicit(region)) {
        event_open(region, PART_WHOLE, NODE_SYNCHRONISES | OPEN_BRIEF);
        return;
    }
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && LIKELY(lane->thread.top->key == region->id) &&
                             warm_follow(lane, tree_key(region->id, PART_BARRIER), 0, true)))
        enter_implicit(region);
}

/* The construct's exit call comes next, and can share the barrier's reading of the clock. */
HOT bool finish_construct(Lane *lane, Region *region)
{
    Frame *whole = lane->thread.top;
    bool shares = (whole->key == region->id) & !!(whole->state & FRAME_INHERITED) &
                  !(whole->state & FRAME_TEAM);
    whole->state |= shares * (unsigned)FRAME_FINISHED;
    return true;
}

GENERAL void exit_implicit(Region *region)
{
    Lane *lane = lane_claim();
    if (lane) {
        frames_close(lane, tree_key(region->id, PART_BARRIER));
        finish_construct(lane, region);
        lane_release(lane);
    }
}

void pomp_barrier_exit(Region *region)
{
    if (is_explicit(region)) {
        event_close(region, PART_WHOLE);
        return;
    }
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && warm_close(lane, tree_key(region->id, PART_BARRIER), false) &&
                             finish_construct(lane, region)))
        exit_implicit(region);
}
