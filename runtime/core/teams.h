/* What the rest of the runtime needs to know of teams. teams.c explains their tokens. */
#ifndef OPARI_CORE_TEAMS_H
#define OPARI_CORE_TEAMS_H

#include "runtime/core/tree.h"

enum { TOKEN_TIMED = 0x8000, TOKEN_GENERATION = 0x7fff, TOKEN_ADDRESS_SHIFT = 16 };

HOT Team *team_of(pomp_token token)
{
    return (Team *)(uintptr_t)(token >> TOKEN_ADDRESS_SHIFT);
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
