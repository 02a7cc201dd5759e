/* The steps from an image's records to a snapshot's call paths. */
#ifndef OPARI_FORMAT_PATHS_H
#define OPARI_FORMAT_PATHS_H

#include "runtime/format/image.h"

/* Gives the snapshot its regions, and each of its threads their nodes. */
void paths_build(Snapshot *snapshot);

/*
 * Adds the time of a thread's open frames to their nodes in the image, as if they had closed at
 * end or at their team's release, and sets the thread's times. Returns the time that it took.
 */
uint64_t paths_settle(Snapshot *snapshot, SnapshotThread *thread, const ThreadRecord *record,
                      uint64_t end);

/* Then the same for the open visits that have no frames, given that time for each thread. */
void paths_settle_walks(Snapshot *snapshot, const uint64_t *ends);

/* What paths_estimate needs of a node beside its SnapshotNode. */
typedef struct {
    const Node *record;
    uint64_t folded_timed; /* recursive visits that were made from here */
    uint64_t folded_counted;
} NodeSource;

/* Works out every time in a thread's nodes, which have their parents, regions and counts. */
void paths_estimate(const Snapshot *snapshot, SnapshotThread *thread, const NodeSource *sources);

/* Fills in a region from its record. Returns false if that is damaged. */
bool paths_describe_region(SnapshotRegion *region, const RegionRecord *record, RegionPart part);

#endif
