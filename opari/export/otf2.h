/* The parts of the OTF2 export. It follows Score-P's conventions, which OTF2's readers expect. */
#ifndef OPARI_EXPORT_OTF2_H
#define OPARI_EXPORT_OTF2_H

#include "opari/export/export.h"

#include <otf2/otf2.h>

/* OTF2's name for all teams that have the same members and the same outer team. */
typedef struct TeamComm {
    OTF2_CommRef reference;
    const struct TeamComm *parent;
    GBytes *members; /* uint64_t Thread.index values, in the order of their numbers in the team */
} TeamComm;

typedef struct {
    Run *run;
    OTF2_Archive *archive;
    GPtrArray *comms;       /* TeamComm, by reference */
    uint64_t *event_counts; /* by Thread.index */
    Progress progress;
} Archive;

/*
 * A team's first event must name its communicator before all members are known, so this reads the
 * process's events beforehand. It adds to the archive's, and gives a table of team id -> TeamComm.
 */
GHashTable *otf2_find_teams(Archive *archive, const Process *process);

void otf2_write_events(Archive *archive, const Process *process);
void otf2_write_definitions(const Archive *archive);

static inline OTF2_LocationRef otf2_location(const Thread *thread)
{
    return (uint64_t)thread->number << 32 | thread->process->index;
}

static inline const uint64_t *otf2_members(const TeamComm *comm, uint32_t *count)
{
    *count = (uint32_t)(g_bytes_get_size(comm->members) / sizeof(uint64_t));
    return g_bytes_get_data(comm->members, NULL);
}

#endif
