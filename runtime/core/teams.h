/* What the rest of the runtime needs to know of teams. teams.c explains their tokens. */
#ifndef OPARI_CORE_TEAMS_H
#define OPARI_CORE_TEAMS_H

#include "runtime/core/tree.h"

/* A token has POMP_TOKEN_TIMED, a Team's address, and from this bit up a count of teams. */
enum { TOKEN_GENERATION_SHIFT = 48 };

HOT Team *team_of(pomp_token token)
{
    const pomp_token address = ((pomp_token)1 << TOKEN_GENERATION_SHIFT) - RECORD_ALIGNMENT;
    return (Team *)(uintptr_t)(token & address);
}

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
