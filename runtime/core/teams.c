/*
 * Forks and joins. The forking thread decides whether a team is timed, and the token tells the
 * workers. A worker has no call at the end of the closing barrier: the forking thread leaves the
 * time in the Team, and the worker closes its frames from that at its next event.
 *
 * A token holds the Team's address, the low bits of its identity, and whether it is timed. So the
 * workers of a team that is only counted need not read anything that another thread writes. The
 * teams that a walk counts at one node share a lasting Team, and differ only in their tokens.
 */
#include "runtime/core/teams.h"

#include "runtime/core/steps.h"
#include "runtime/core/store.h"

#define LASTING_TEAM_IN_USE UINT32_MAX /* in place of Node.team_size */

bool team_has_ended(const Frame *frame)
{
    const Team *team = frame->team;
    if (team->lasting)
        return __atomic_load_n(&team->node->token, __ATOMIC_RELAXED) >> TOKEN_GENERATION_SHIFT !=
               frame->id;
    return team->release || (team->id ^ frame->id) << TOKEN_GENERATION_SHIFT;
}

/* A new generation tells the workers that their team has ended. */
HOT void end_counted_team(Node *node)
{
    __atomic_store_n(&node->token, node->token + ((pomp_token)1 << TOKEN_GENERATION_SHIFT),
                     __ATOMIC_RELAXED);
}

/* The time is not 0. */
HOT void release_workers(Team *team, uint32_t unsettled, uint64_t time)
{
    atomic_store_explicit(&team->unsettled, unsettled, memory_order_relaxed);
    atomic_store_explicit(&team->release, time, memory_order_release);
}

void team_leave(Lane *lane, const Frame *frame, uint64_t time)
{
    Team *team = frame->team;
    bool timed = frame->state & FRAME_INHERITED;
    team_restore_outer(lane, frame);
    if (frame->state & FRAME_WORKER) {
        if (timed && team->release)
            team->unsettled--;
    } else if (team->lasting) {
        end_counted_team(team->node);
        team->node->team_size = 0;
    } else {
        release_workers(team, timed ? frame->team_size - 1 : 0, MAX(time, 1));
    }
}

void team_land(Lane *lane, Frame *frame)
{
    Node *node = frame->node;
    if (frame->state & FRAME_EXACT) {
        frame->team_size = node->team_size;
        team_enter(lane, frame, node->teams, node->teams->id, FRAME_TEAM);
        return;
    }
    /* Recursion could now come to this node again, and must not share the token. */
    node->spot.partner = NULL;
    node->team_size = LASTING_TEAM_IN_USE;
    team_enter(lane, frame, team_of(node->token), 0, FRAME_TEAM);
}

HOT bool is_free(const Team *team)
{
    return LIKELY(team->release) && LIKELY(!team->unsettled);
}

static Team *add_team(Lane *lane, Node *node)
{
    Team *team = store_lane_record(lane, sizeof(Team));
    if (!team)
        return NULL;
    team->node = node;
    team->next = node->teams ? node->teams->next : team;
    if (node->teams)
        node->teams->next = team;
    store_publish(&team->record, RECORD_TEAM);
    return node->teams = team;
}

/* A node's teams form a ring, which grows only while workers have yet to read old releases. */
static Team *free_team(Lane *lane, Node *node)
{
    for (Team *team = node->teams; team;) {
        team = team->next;
        if (is_free(team))
            return node->teams = team;
        if (team == node->teams)
            break;
    }
    return add_team(lane, node);
}

/* Makes a free Team that of a new team, whose identity is the lane's next. */
HOT pomp_token hand_over(Lane *lane, Team *team, uint32_t state, uint32_t weight)
{
    uint64_t id = lane_new_id(lane);
    team->state = state;
    team->weight = weight;
    atomic_store_explicit(&team->id, id, memory_order_release);
    atomic_store_explicit(&team->release, 0, memory_order_release);
    return id << TOKEN_GENERATION_SHIFT | (uintptr_t)team | (state ? POMP_TOKEN_TIMED : 0);
}

static pomp_token lead_team(Lane *lane, Frame *frame, Team *team)
{
    pomp_token token = hand_over(lane, team, frame->state & FRAME_INHERITED, frame->weight);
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
    Team *team = frame->state & FRAME_HIDDEN ? NULL : free_team(lane, tree_home_of(frame->node));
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
    if (is_free(team))
        return node->teams = team;
    return how & STEP_QUICK ? NULL : free_team(lane, node);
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
    *token = hand_over(lane, team, FRAME_EXACT | lane->traced, 0);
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

/* A step can fork only once the guess has its fork, a ring of teams, and a lasting one. */
GENERAL void prepare_to_fork(Lane *lane, Region *region)
{
    Node *node = walk_node(pomp_walker.at->guess);
    if (!node->teams || node->team_size == LASTING_TEAM_IN_USE)
        return;
    if (!node->token) {
        Team *team = store_lane_record(lane, sizeof(Team));
        if (!team)
            return;
        team->node = node;
        team->lasting = true;
        node->token = (uintptr_t)team;
        atomic_store_explicit(&team->id, 0, memory_order_release);
    }
    walk_learn_part(lane, region, PART_FORK);
}

GENERAL pomp_token fork_team(Region *region)
{
    pomp_token token = 0;
    Lane *lane = walk_claim(region, PART_WHOLE);
    if (lane && walk_lacks_part(region))
        prepare_to_fork(lane, region);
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
    release_workers(whole->teams, whole->team_size - 1, now);
    step_record(barrier, now);
    if (construct)
        step_record(construct, now);
    step_out(whole, now);
    whole->review--;
    return true;
}

HOT struct pomp_spot *count_join(pomp_token token)
{
    const struct pomp_spot *barrier = pomp_walker.at->open;
    if (!LIKELY(barrier->mode & SPOT_CLOSING))
        return NULL;
    struct pomp_spot *team = walk_team_of(barrier);
    if (!LIKELY(team->mode == (POMP_SPOT_COUNTED | SPOT_TEAM)) ||
        !LIKELY(walk_node(team)->token == token))
        return NULL;
    end_counted_team(walk_node(team));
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
