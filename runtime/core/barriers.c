/* Barriers: explicit ones, and those that close a worksharing construct and have its descriptor. */
#include "runtime/core/steps.h"
#include "runtime/core/warm.h"

HOT bool is_explicit(Region *region)
{
    return *pomp_text(region, &region->kind) == 'b';
}

GENERAL void enter_frame(Region *region)
{
    if (is_explicit(region))
        frames_open_event(region, PART_WHOLE, NODE_SYNCHRONISES | OPEN_BRIEF, TRACE_ENTER, 0);
    else
        frames_open_part_event(region, PART_BARRIER);
}

HOT bool step_enter(Lane *lane, Region *region, unsigned how)
{
    if (is_explicit(region))
        return step_open(lane, region->id, how);
    return step_is_in(region->id, POMP_SPOT_BASE, 0) &&
           step_follow(lane, region->id, POMP_SPOT_PART, how);
}

HOT struct pomp_spot *count_enter(Region *region)
{
    if (is_explicit(region))
        return pomp_step_open(region->id);
    return pomp_walk_is_in(region->id, POMP_SPOT_BASE, 0) ? walk_into_barrier(region->id, 0) : NULL;
}

GENERAL void enter(Region *region)
{
    Lane *lane = walk_claim(region, is_explicit(region) ? PART_WHOLE : PART_BARRIER);
    if (!WALK(lane, step_enter(lane, region, 0), count_enter(region)))
        enter_frame(region);
}

void pomp_barrier_enter(Region *region)
{
    if (!WALK_QUICKLY(step_enter(walk_lane(), region, STEP_QUICK), count_enter(region)))
        enter(region);
}

/* The construct's exit call comes next, and can share the barrier's reading of the clock. */
HOT void finish_construct(Lane *lane, uint64_t id)
{
    Frame *whole = lane->thread.top;
    if (whole->key == id && (whole->state & FRAME_INHERITED) && !(whole->state & FRAME_TEAM))
        whole->state |= FRAME_FINISHED;
}

GENERAL void exit_frame(Region *region)
{
    if (is_explicit(region)) {
        event_close(region, PART_WHOLE);
        return;
    }
    Lane *lane = lane_claim();
    if (lane) {
        frames_close(lane, tree_key(region->id, PART_BARRIER));
        finish_construct(lane, region->id);
        lane_finish(lane);
    }
}

HOT bool step_exit(Lane *lane, uint64_t id, unsigned how)
{
    if (!step_is_in(id, 0, POMP_SPOT_PART))
        return step_close(lane, id, how);
    if (!step_leave_node(lane, walk_node(walk_open_spot()), how))
        return false;
    struct pomp_spot *whole = walk_open_spot();
    if (UNLIKELY(whole->mode & POMP_SPOT_BASE))
        finish_construct(lane, id);
    else
        whole->mode |= SPOT_FINISHED;
    return true;
}

GENERAL void leave(Region *region)
{
    Lane *lane = walk_resume();
    if (!WALK(lane, step_exit(lane, region->id, 0), pomp_step_close(region->id, POMP_SPOT_PART, 0)))
        exit_frame(region);
}

void pomp_barrier_exit(Region *region)
{
    if (!WALK_QUICKLY(step_exit(walk_lane(), region->id, STEP_QUICK),
                      pomp_step_close(region->id, POMP_SPOT_PART, 0)))
        leave(region);
}
