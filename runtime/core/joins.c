/* The call that ends a team, on the thread that forked it. */
#include "runtime/core/steps.h"
#include "runtime/core/teams.h"

/* The frame of the token's team. If the token was overwritten, the region's innermost will do. */
static const Frame *find_team(const Lane *lane, uint64_t id, pomp_token token)
{
    const Frame *innermost = NULL;
    for (const Frame *frame = lane->thread.top; frame > lane->thread.stack->frames; frame--) {
        if (frame->key != id || (frame->state & (FRAME_TEAM | FRAME_WORKER)) != FRAME_TEAM)
            continue;
        if (frame->team == team_of(token))
            return frame;
        innermost = innermost ? innermost : frame;
    }
    return innermost;
}

GENERAL void join_frame(Region *region, pomp_token team)
{
    Lane *lane = team ? lane_claim() : NULL;
    if (!lane)
        return;
    frames_tidy(lane);
    const Frame *frame = find_team(lane, region->id, team);
    if (frame)
        frames_close_down_to(lane, frame);
    lane_finish(lane);
}

/*
 * The node of the team, if the open visit is its closing barrier. The token leads there in fewer
 * loads than the barrier does, and after the OpenMP library's system call each of them is slow.
 */
HOT Node *closing_team(pomp_token token, unsigned mode)
{
    const struct pomp_spot *barrier = walk_open_spot();
    if (UNLIKELY(!(barrier->mode & SPOT_CLOSING)) || UNLIKELY(!(token & TOKEN_OF_TEAM)))
        return NULL;
    Node *team = team_of(token)->node;
    return LIKELY(team->spot.mode == (mode | SPOT_TEAM)) &&
                   LIKELY(walk_team_of(barrier) == &team->spot)
               ? team
               : NULL;
}

HOT struct pomp_spot *count_join(pomp_token token)
{
    Node *team = closing_team(token, POMP_SPOT_COUNTED);
    if (!team || UNLIKELY(team->token != token))
        return NULL;
    team_end_counted(team);
    return pomp_walk_to(&team->spot, &team->spot.after);
}

/* The barrier, and a construct that ends the region, are timed because the team is. */
HOT bool step_join(Lane *lane, pomp_token token, unsigned how)
{
    Node *whole = closing_team(token, POMP_SPOT_TIMED);
    if (!whole || UNLIKELY(whole->teams != team_of(token)) || !step_can_close(whole))
        return false;
    Node *barrier = walk_node(walk_open_spot());
    Node *parent = walk_node(barrier->spot.after.open);
    uint64_t now = step_time(lane, how);
    if (!(parent == whole ? step_trace_leaves(lane, 2, how) : step_trace_leaves(lane, 3, how)))
        return false;
    team_release(team_of(token), whole->team_size - 1, now);
    step_record(barrier, now);
    if (parent != whole)
        step_record(parent, now);
    step_out(whole, now);
    whole->review--;
    return true;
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
