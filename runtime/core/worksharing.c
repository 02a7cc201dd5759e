/* Worksharing constructs. A construct's barrier is timed whenever the construct is. */
#include "runtime/core/worksharing.h"

#include "runtime/core/steps.h"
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

GENERAL void enter_frame(Region *region)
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
    lane_finish(lane);
}

HOT bool has_flags(const struct pomp_region *region, unsigned flags)
{
    return (region->flags & (POMP_ENDS_REGION | POMP_KEEPS_BARRIER)) == flags;
}

HOT struct pomp_spot *count_enter(const struct pomp_region *region)
{
    const unsigned team = POMP_SPOT_COUNTED | SPOT_TEAM;
    const struct pomp_place *place = pomp_walker.at;
    if (has_flags(region, 0))
        return pomp_step_open(region->id);
    /* One that ends its region is counted whenever the team is. */
    return has_flags(region, POMP_ENDS_REGION) && LIKELY((place->open->mode & team) == team) &&
                   pomp_walk_may_open(place->guess, region->id)
               ? pomp_walk_into(place->guess, 0)
               : NULL;
}

HOT bool step_enter_as(Lane *lane, Region *region, bool in_team, unsigned how)
{
    if (has_flags(region, 0))
        return step_open(lane, region->id, how);
    return has_flags(region, POMP_ENDS_REGION) && in_team &&
           step_follow(lane, region->id, SPOT_FOLLOWS, how);
}

HOT bool step_enter(Lane *lane, Region *region, unsigned how)
{
    const unsigned team = POMP_SPOT_TIMED | SPOT_TEAM;
    bool in_team = (walk_open_spot()->mode & team) == team;
    return (region->flags & POMP_STARTS_REGION) && in_team
               ? step_enter_as(lane, region, true, how | STEP_AT_LAST)
               : step_enter_as(lane, region, in_team, how);
}

GENERAL void enter_anyhow(Region *region)
{
    Lane *lane = region->flags & POMP_KEEPS_BARRIER ? NULL : walk_claim(region, PART_WHOLE);
    if (!WALK(lane, step_enter(lane, region, 0),
              count_enter(region) || walk_passes_over(lane, region)))
        enter_frame(region);
}

static void enter(Region *region)
{
    if (!WALK_QUICKLY(step_enter(walk_lane(), region, STEP_QUICK), count_enter(region)))
        enter_anyhow(region);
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
        lane_finish(lane);
    }
}

HOT struct pomp_spot *count_leave(const struct pomp_region *region)
{
    if (has_flags(region, 0)) {
        pomp_step_close(region->id, 0, POMP_SPOT_PART); /* the barrier, if its call was skipped */
        return pomp_step_close(region->id, 0, 0);
    }
    return has_flags(region, POMP_ENDS_REGION) && pomp_walk_is_in(region->id, 0, 0) &&
                   LIKELY(pomp_walker.at->open->after.open->mode & SPOT_TEAM)
               ? walk_into_barrier(region->id, SPOT_CLOSING)
               : NULL;
}

HOT bool step_leave(Lane *lane, Region *region, unsigned how)
{
    if (has_flags(region, 0))
        return step_close_finished(lane, region->id, how);
    return step_is_in(region->id, 0, SPOT_FOLLOWS) &&
           step_follow(lane, region->id, POMP_SPOT_PART | SPOT_CLOSING, how);
}

GENERAL void leave_anyhow(Region *region)
{
    Lane *lane = walk_resume();
    if (lane && (region->flags & POMP_ENDS_REGION))
        walk_expect(lane, region, PART_BARRIER);
    if (WALK(lane, step_leave(lane, region, 0),
             count_leave(region) || walk_passes_over(lane, region)))
        return;
    if (has_flags(region, 0))
        event_close_finished(region);
    else
        leave_with_barrier(region);
}

static void leave(Region *region)
{
    if (!WALK_QUICKLY(step_leave(walk_lane(), region, STEP_QUICK), count_leave(region)))
        leave_anyhow(region);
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
    lane_finish(lane);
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
    Lane *lane = walk_claim_frames();
    if (!warm_done(lane, lane && warm_work_done(lane, region)))
        work_done(region);
}
