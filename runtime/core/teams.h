/* What the rest of the runtime needs to know of teams. */
#ifndef OPARI_CORE_TEAMS_H
#define OPARI_CORE_TEAMS_H

#include "runtime/core/state.h"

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
