/*
 * The records of teams. The forking thread decides whether a team is timed, and the token tells the
 * workers. A worker has no call at the end of the closing barrier: the forking thread leaves the
 * time in the Team, and the worker closes its frames from that at its next event.
 *
 * A token holds the Team's address, the low bits of its identity, and whether it is timed. So the
 * workers of a team that is only counted need not read anything that another thread writes. The
 * teams that a walk counts at one node share a lasting Team, and differ only in their tokens.
 */
#include "runtime/core/teams.h"

#include "runtime/core/frames.h"
#include "runtime/core/store.h"

bool team_has_ended(const Frame *frame)
{
    const Team *team = frame->team;
    if (team->lasting)
        return __atomic_load_n(&team->node->token, __ATOMIC_RELAXED) >> TOKEN_GENERATION_SHIFT !=
               frame->id;
    return team->release || (team->id ^ frame->id) << TOKEN_GENERATION_SHIFT;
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
        team_end_counted(team->node);
        team->node->lasting_team_landed = false;
    } else {
        team_release(team, timed ? frame->team_size - 1 : 0, MAX(time, 1));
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
    node->lasting_team_landed = true;
    team_enter(lane, frame, team_of(node->token), 0, FRAME_TEAM);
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
Team *team_find_free(Lane *lane, Node *node)
{
    for (Team *team = node->teams; team;) {
        team = team->next;
        if (team_is_free(team))
            return node->teams = team;
        if (team == node->teams)
            break;
    }
    return add_team(lane, node);
}

bool team_prepare_steps(Lane *lane, Node *node)
{
    if (!node->teams || node->lasting_team_landed)
        return false;
    if (!node->token) {
        Team *team = store_lane_record(lane, sizeof(Team));
        if (!team)
            return false;
        team->node = node;
        team->lasting = true;
        node->token = (uintptr_t)team | TOKEN_OF_TEAM;
        atomic_store_explicit(&team->id, 0, memory_order_release);
    }
    return true;
}
