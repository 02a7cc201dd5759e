/* The call that starts a team, on the thread that forks it. */
#include "runtime/core/steps.h"
#include "runtime/core/teams.h"

static pomp_token lead_team(Lane *lane, Frame *frame, Team *team)
{
    pomp_token token = team_hand_over(lane, team, frame->state & FRAME_INHERITED, frame->weight);
    frame->team_size = 1;
    team_enter(lane, frame, team, lane->ids, FRAME_TEAM);
    return token;
}

GENERAL pomp_token fork_frame(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return 0;
    Frame *frame = frames_open(lane, region, PART_WHOLE, NODE_TEAM | OPEN_BRIEF);
    Team *team =
        frame->state & FRAME_HIDDEN ? NULL : team_find_free(lane, tree_home_of(frame->node));
    pomp_token token = team ? lead_team(lane, frame, team) : 0;
    if (team && (frame->state & FRAME_TRACED))
        log_identity(lane, TRACE_FORK, frame->id);
    if (team)
        frames_open_part(lane, region, PART_FORK, lane->thread.last);
    else
        frames_close_down_to(lane, frame);
    lane_finish(lane);
    return token;
}

HOT bool draft_fork(Lane *lane, const Node *whole, const Node *fork)
{
    Draft draft;
    if (!draft_begin(lane, &draft, true))
        return false;
    draft_event(&draft, whole->head);
    if (LIKELY(lane->log.ids[SERIES_TEAM] == lane->ids))
        draft_plain(&draft, LOG_FORK_NEXT);
    else
        draft_identity(lane, &draft, TRACE_FORK, lane->ids + 1);
    log_keep_identity(lane, TRACE_FORK, lane->ids + 1);
    draft_event(&draft, fork->head);
    return draft_commit(lane, &draft);
}

static void log_fork(Lane *lane, const Node *whole, const Node *fork)
{
    log_enter(lane, whole, lane->thread.last);
    log_identity(lane, TRACE_FORK, lane->ids + 1);
    log_enter(lane, fork, lane->thread.last);
}

HOT Team *next_team(Lane *lane, Node *node, unsigned how)
{
    Team *team = node->teams->next;
    if (team_is_free(team))
        return node->teams = team;
    return how & STEP_QUICK ? NULL : team_find_free(lane, node);
}

HOT bool step_fork(Lane *lane, uint64_t id, unsigned how, pomp_token *token)
{
    Node *whole = step_leader(id);
    Team *team = whole && LIKELY(whole->spot.partner) ? next_team(lane, whole, how) : NULL;
    if (!team)
        return false;
    Node *fork = walk_node(whole->spot.partner);
    uint64_t now = step_time(lane, how);
    if (!STEP_TRACE(lane, how, draft_fork(lane, whole, fork), log_fork(lane, whole, fork)))
        return false;
    *token = team_hand_over(lane, team, FRAME_EXACT | lane->traced, 0);
    whole->team_size = 1;
    step_into(whole, now, SPOT_TEAM);
    step_into(fork, now, POMP_SPOT_PART);
    return true;
}

HOT struct pomp_spot *count_fork(uint64_t id, pomp_token *token)
{
    struct pomp_spot *whole = pomp_step_open_with_part(id, SPOT_TEAM);
    if (whole)
        *token = walk_node(whole)->token;
    return whole;
}

GENERAL pomp_token fork_team(Region *region)
{
    pomp_token token = 0;
    Lane *lane = walk_claim(region, PART_WHOLE);
    if (lane && walk_lacks_part(region) &&
        team_prepare_steps(lane, walk_node(pomp_walker.at->guess)))
        walk_learn_part(lane, region, PART_FORK);
    return WALK(lane, step_fork(lane, region->id, 0, &token), count_fork(region->id, &token))
               ? token
               : fork_frame(region);
}

pomp_token pomp_parallel_fork(Region *region)
{
    pomp_token token = 0;
    return WALK_QUICKLY(step_fork(walk_lane(), region->id, STEP_QUICK, &token),
                        count_fork(region->id, &token))
               ? token
               : fork_team(region);
}
