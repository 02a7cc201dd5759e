/* The call that ends a team, on the thread that forked it. */
#include "runtime/core/steps.h"
#include "runtime/core/teams.h"

GENERAL void join_frame(Region *region, pomp_token team)
{
    Lane *lane = team ? lane_claim() : NULL;
    if (!lane)
        return;
    frames_tidy(lane);
    for (Frame *frame = lane->thread.top; frame > lane->thread.stack->frames; frame--) {
        if (frame->key == region->id && (frame->state & FRAME_TEAM) &&
            frame->team == team_of(team)) {
            frames_close_down_to(lane, frame);
            break;
        }
    }
    lane_finish(lane);
}

/* The barrier, and a construct that ends the region, are timed because the team is. */
HOT bool step_join_with(Lane *lane, Node *whole, Node *construct, pomp_token token, unsigned how)
{
    Node *barrier = walk_node(walk_open_spot());
    if (UNLIKELY(whole->spot.mode != (POMP_SPOT_TIMED | SPOT_TEAM)) ||
        UNLIKELY(whole->teams != team_of(token)) || !step_can_close(whole))
        return false;
    uint64_t now = step_time(lane, how);
    if (!step_trace_leaves(lane, construct ? 3 : 2, how))
        return false;
    team_release(whole->teams, whole->team_size - 1, now);
    step_record(barrier, now);
    if (construct)
        step_record(construct, now);
    step_out(whole, now);
    whole->review--;
    return true;
}

HOT struct pomp_spot *count_join(pomp_token token)
{
    const struct pomp_spot *barrier = walk_open_spot();
    if (UNLIKELY(!(barrier->mode & SPOT_CLOSING)))
        return NULL;
    struct pomp_spot *team = walk_team_of(barrier);
    if (UNLIKELY(team->mode != (POMP_SPOT_COUNTED | SPOT_TEAM)) ||
        UNLIKELY(walk_node(team)->token != token))
        return NULL;
    team_end_counted(walk_node(team));
    return pomp_walk_to(team, &team->after);
}

HOT bool step_join(Lane *lane, pomp_token token, unsigned how)
{
    const struct pomp_spot *barrier = walk_open_spot();
    if (UNLIKELY(!(barrier->mode & SPOT_CLOSING)))
        return false;
    const struct pomp_spot *parent = barrier->after.open;
    if (parent->mode & SPOT_TEAM)
        return step_join_with(lane, walk_node(parent), NULL, token, how);
    return step_join_with(lane, walk_node(parent->after.open), walk_node(parent), token, how);
}

GENERAL void join(Region *region, pomp_token team)
{
    Lane *lane = walk_resume();
    if (!WALK(lane, step_join(lane, team, 0), count_join(team)))
        join_frame(region, team);
}

void pomp_parallel_join(Region *region, pomp_token team)
{
    if (!WALK_QUICKLY(step_join(walk_lane(), team, STEP_QUICK), count_join(team)))
        join(region, team);
}
