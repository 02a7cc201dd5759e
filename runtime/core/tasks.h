/* What tasks, taskloops and untied tasks have in common. */
#ifndef OPARI_CORE_TASKS_H
#define OPARI_CORE_TASKS_H

#include "runtime/core/state.h"

/* Readies the top frame for a task to run in it. */
void tasks_prepare_host(Lane *lane);

/*
 * Makes a frame just pushed that of a task. It is timed as state says, and also if a frame that it
 * interrupts needs that. A traced task begins with the event of this type.
 */
void tasks_start(Lane *lane, Frame *frame, unsigned state, TraceEventType type, uint64_t id);

#endif
