/* What changed between two runs, by construct and by kind of time. */
#ifndef OPARI_COMPARE_DIFFERENCE_H
#define OPARI_COMPARE_DIFFERENCE_H

#include "opari/analyze/analysis.h"

typedef enum { BEFORE, AFTER, SIDES } Side;

/* One construct in one run. Times are in seconds. */
typedef struct {
    const Region *region; /* NULL if this run lacks it */
    uint64_t visits;
    double wall; /* the busiest thread's time in it */
    double time; /* summed over threads */
    double wait; /* the part of that which is waiting at this construct itself */
    bool estimated;
} Cost;

typedef struct {
    Cost costs[SIDES];
} Change;

typedef struct {
    Run *runs[SIDES];
    Analysis *analyses[SIDES];
    GArray *changes; /* Change, the largest first */
    GPtrArray *notes;
} Difference;

/* The runs stay the caller's. */
Difference *difference_new(Run *before, Run *after);
void difference_free(Difference *difference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Difference, difference_free)

/* By what fraction the run's wall time grew; below 0 if it shrank. */
double difference_growth(const Difference *difference);

/* The larger of the changes in wall time and in the mean thread's waiting, in seconds. */
double difference_weight(const Difference *difference, const Change *change);

static inline const Region *change_region(const Change *change)
{
    return change->costs[change->costs[AFTER].region ? AFTER : BEFORE].region;
}

#endif
