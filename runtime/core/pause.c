/*
 * A sampled visit stands for many that made no call, but its own events go the general way, through
 * cold code. So each event is timed, and that time is taken out of the sampled visits around it.
 */
#include "runtime/core/lane.h"

Node *pause_leader(const Frame *frame)
{
    while ((frame->state & (FRAME_FOLLOWS | FRAME_WORKER)) == FRAME_FOLLOWS &&
           (frame[-1].state & FRAME_SAMPLED))
        frame--;
    return frame->node;
}

void pause_end(Lane *lane)
{
    Pause *pause = &lane->pause;
    Frame *top = lane->thread.top;
    if (!pause->start && lane->thread.last == pause->previous)
        return;
    Node *leader = top->state & FRAME_SAMPLED ? pause_leader(top) : pause->leader;
    uint64_t start = pause->start ? pause->start : lane->thread.last;
    uint64_t unseen = (uint64_t)(process->now.record->costs.sampled + 0.5);
    pause->start = 0;
    int64_t seen = (int64_t)(clock_read(lane->cycles) - start);
    uint32_t ticks = (uint32_t)(unseen + (uint64_t)MAX(seen, 0));
    leader->paused += ticks;
    lane->burden += ticks;
    if (top->state & FRAME_FINISHED)
        top->burden += ticks;
}
