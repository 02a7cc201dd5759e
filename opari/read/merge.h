/* Builds a run's processes, threads, regions and call paths from its snapshots. */
#ifndef OPARI_READ_MERGE_H
#define OPARI_READ_MERGE_H

#include "opari/read/run.h"

/* The run takes the snapshots over. */
void merge_snapshots(Run *run, GPtrArray *snapshots);

/* A process's own moment on the run's clock. Damage cannot take it outside the process's life. */
static inline Nanos merge_moment(const Process *process, uint64_t moment)
{
    return process->start + (Nanos)MIN(moment, (uint64_t)(process->end - process->start));
}

#endif
