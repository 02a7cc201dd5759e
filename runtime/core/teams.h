/* What the rest of the runtime needs to know of teams. teams.c explains their tokens. */
#ifndef OPARI_CORE_TEAMS_H
#define OPARI_CORE_TEAMS_H

#include "runtime/core/lane.h"
#include "runtime/core/tree.h"

/*
 * A team's token has POMP_TOKEN_TIMED, TOKEN_OF_TEAM, a Team's address, and from the last of these
 * bits up a count of teams. A task's has its identity above the flags. Fortran keeps both in one
 * variable, which SAVE can make all calls share, so either may come where the other belongs.
 */
enum { TOKEN_OF_TEAM = 2, TOKEN_TASK_SHIFT = 2, TOKEN_GENERATION_SHIFT = 48 };

HOT Team *team_of(pomp_token token)
{
    const pomp_token address = ((pomp_token)1 << TOKEN_GENERATION_SHIFT) - RECORD_ALIGNMENT;
    return (Team *)(uintptr_t)(token & address);
}

/* A new generation tells the workers that their team has ended. */
HOT void team_end_counted(Node *node)
{
    __atomic_store_n(&node->token, node->token + ((pomp_token)1 << TOKEN_GENERATION_SHIFT),
                     __ATOMIC_RELAXED);
}

/* The time is not 0. */
HOT void team_release(Team *team, uint32_t unsettled, uint64_t time)
{
    atomic_store_explicit(&team->unsettled, unsettled, memory_order_relaxed);
    atomic_store_explicit(&team->release, time, memory_order_release);
}

HOT bool team_is_free(const Team *team)
{
    return LIKELY(team->release) && LIKELY(!team->unsettled);
}

/* Makes a free Team that of a new team, whose identity is the lane's next. */
HOT pomp_token team_hand_over(Lane *lane, Team *team, uint32_t state, uint32_t weight)
{
    uint64_t id = lane_new_id(lane);
    team->state = state;
    team->weight = weight;
    atomic_store_explicit(&team->id, id, memory_order_release);
    atomic_store_explicit(&team->release, 0, memory_order_release);
    return id << TOKEN_GENERATION_SHIFT | (uintptr_t)team | TOKEN_OF_TEAM |
           (state ? POMP_TOKEN_TIMED : 0);
}

/* A Team of the node's that no worker needs any more. Null if memory has run out. */
Team *team_find_free(Lane *lane, Node *node);

/* Whether a step may fork at this node. It needs a ring of teams, and a lasting one of its own. */
bool team_prepare_steps(Lane *lane, Node *node);

/* Makes a frame that of a team, with FRAME_TEAM and perhaps FRAME_WORKER as its role. */
HOT void team_enter(Lane *lane, Frame *frame, Team *team, uint64_t id, unsigned role)
{
    frame->team = team;
    frame->id = id;
    frame->task_ticks = lane->thread.task_ticks;
    frame->home = lane->home;
    frame->credit = lane->credit;
    atomic_signal_fence(memory_order_release);
    frame->state |= role;
    lane->home = tree_home_of(frame->node);
    lane->credit = 0;
}

/* The same for a worker whose team is only counted. */
HOT void team_enter_counted(Lane *lane, Frame *frame, pomp_token token)
{
    team_enter(lane, frame, team_of(token), token >> TOKEN_GENERATION_SHIFT,
               FRAME_TEAM | FRAME_WORKER);
}

/* The same for the thread that forked the team on a walk. */
void team_land(Lane *lane, Frame *frame);

HOT void team_restore_outer(Lane *lane, const Frame *frame)
{
    lane->thread.task_ticks = frame->task_ticks;
    lane->home = frame->home;
    lane->credit = frame->credit;
}

/* Whether the team of a worker's frame has been joined. */
bool team_has_ended(const Frame *frame);

/* The team's frame is closing. On the forking thread this releases the workers. */
void team_leave(Lane *lane, const Frame *frame, uint64_t time);

/* Makes an open barrier the one that ends the team. It stays open until the join. */
HOT void team_close_with(Frame *barrier)
{
    barrier->state |= FRAME_CLOSING;
    barrier->salt = 0;
}

#endif
