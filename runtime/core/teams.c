/*
 * Forks and joins. The forking thread decides whether a team is timed, and the token tells the
 * workers. A worker has no call at the end of the closing barrier: the forking thread leaves the
 * time in the Team, and the worker closes its frames from that at its next event.
 *
 * A token holds the Team's address, the low bits of its identity, and whether it is timed. So the
 * workers of a team that is only counted need not read anything that another thread writes.
 */
#include "runtime/core/teams.h"

#include "runtime/core/store.h"
#include "runtime/core/warm.h"

bool team_has_ended(const Frame *frame)
{
    const Team *team = frame->team;
    return team->release || ((team->id ^ frame->id) & TOKEN_GENERATION);
}

HOT void release_workers(Team *team, uint32_t unsettled, uint64_t time)
{
    atomic_store_explicit(&team->unsettled, unsettled, memory_order_relaxed);
    atomic_store_explicit(&team->release, MAX(time, 1), memory_order_release);
}

void team_leave(Lane *lane, const Frame *frame, uint64_t time)
{
    Team *team = frame->team;
    bool timed = frame->state & FRAME_INHERITED;
    team_restore_outer(lane, frame);
    if (!(frame->state & FRAME_WORKER))
        release_workers(team, timed ? frame->team_size - 1 : 0, time);
    else if (timed && team->release)
        team->unsettled--;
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

/* Makes the frame on top that of a new team, whose identity is the lane's next. */
HOT pomp_token lead_team(Lane *lane, Frame *frame, Team *team)
{
    uint64_t id = lane_new_id(lane);
    uint32_t state = frame->state & FRAME_INHERITED;
    team->state = state;
    team->weight = frame->weight;
    frame->team_size = 1;
    atomic_store_explicit(&team->id, id, memory_order_release);
    atomic_store_explicit(&team->release, 0, memory_order_release);
    team_enter(lane, frame, team, id, FRAME_TEAM);
    return (pomp_token)(uintptr_t)team << TOKEN_ADDRESS_SHIFT | (state ? TOKEN_TIMED : 0) |
           (id & TOKEN_GENERATION);
}

GENERAL pomp_token fork_team(Region *region)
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
    lane_release(lane);
    return token;
}

HOT bool warm_trace_fork(Lane *lane, const Node *whole, const Node *fork)
{
    Draft draft;
    if (!draft_begin(lane, &draft, true))
        return false;
    draft_event(lane, &draft, whole->head);
    draft_identity(lane, &draft, TRACE_FORK, lane->ids + 1);
    draft_event(lane, &draft, fork->head);
    if (!draft_commit(lane, &draft))
        return false;
    log_keep_identity(lane, TRACE_FORK, lane->ids + 1);
    return true;
}

/* Returns 0 if the event must go the general way, as a recursive one does: it has no teams. */
HOT pomp_token warm_fork(Lane *lane, Region *region)
{
    uint64_t fork_key = tree_key(region->id, PART_FORK);
    Node *whole = warm_child(lane, lane->thread.top->salt, region->id);
    Node *fork = whole ? warm_child(lane, whole->salt, fork_key) : NULL;
    if (!fork || !warm_has_room(lane, 2) || UNLIKELY(!whole->teams) || !is_free(whole->teams->next))
        return 0;
    Team *team = whole->teams = whole->teams->next;
    if (warm_only_counts(whole)) {
        pomp_token token = lead_team(lane, warm_push(lane, whole, region->id, 0), team);
        warm_push(lane, fork, fork_key, 0);
        return token;
    }
    if (UNLIKELY(whole->due != DUE_EXACT) || !warm_read_clock(lane) ||
        (lane->traced && !warm_trace_fork(lane, whole, fork)))
        return 0;
    pomp_token token = lead_team(lane, warm_push(lane, whole, region->id, warm_exact(lane)), team);
    warm_push(lane, fork, fork_key, warm_exact(lane) | FRAME_FOLLOWS);
    return token;
}

pomp_token pomp_parallel_fork(Region *region)
{
    Lane *lane = lane_claim_quickly();
    pomp_token token = lane ? warm_fork(lane, region) : 0;
    return warm_done(lane, token) ? token : fork_team(region);
}

GENERAL void join(Region *region, pomp_token team)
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
    lane_release(lane);
}

HOT bool warm_trace_join(Lane *lane, bool has_construct)
{
    Draft draft;
    if (!draft_begin(lane, &draft, true))
        return false;
    draft_plain(lane, &draft, TRACE_LEAVE);
    draft_plain(lane, &draft, TRACE_LEAVE);
    if (has_construct)
        draft_plain(lane, &draft, TRACE_LEAVE);
    return draft_commit(lane, &draft);
}

/* The barrier, and a construct that ends the region, are timed exactly if the team is. */
HOT bool warm_join(Lane *lane, Team *team)
{
    Frame *barrier = lane->thread.top;
    if (UNLIKELY(!(barrier->state & FRAME_CLOSING)))
        return false;
    Frame *construct = barrier - 1;
    Frame *whole = construct - !(construct->state & FRAME_TEAM);
    if (UNLIKELY(whole->team != team))
        return false;
    if (LIKELY(whole->state == FRAME_TEAM)) {
        team_restore_outer(lane, whole);
        release_workers(team, 0, 0);
        lane->thread.top = whole - 1;
        return true;
    }
    if (!warm_is_exact(whole->state, FRAME_TEAM) || !warm_can_close(whole) ||
        !warm_can_close(construct) || !warm_can_close(barrier) || !warm_read_clock(lane) ||
        (lane->traced && !warm_trace_join(lane, construct != whole)))
        return false;
    warm_pop_exact(lane, barrier);
    if (construct != whole)
        warm_pop_exact(lane, construct);
    team_restore_outer(lane, whole);
    release_workers(team, whole->team_size - 1, lane->thread.last);
    warm_pop_exact(lane, whole);
    return true;
}

void pomp_parallel_join(Region *region, pomp_token team)
{
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && warm_join(lane, team_of(team))))
        join(region, team);
}
