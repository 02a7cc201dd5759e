/* A run's profile, summed over some of its threads. */
#ifndef OPARI_READ_SUMMARY_H
#define OPARI_READ_SUMMARY_H

#include "opari/read/run.h"

/* Threads that follow each other in Run.threads: all of a run's or a process's, or a single one. */
typedef struct {
    const Run *run;
    unsigned first;
    unsigned count;
} Group;

Group group_of_run(const Run *run);
Group group_of_process(const Run *run, const Process *process);
Group group_of_thread(const Run *run, const Thread *thread);

/* Where thread time went, in seconds. The parts add up to the total. */
typedef struct {
    double total;
    double parallel; /* work inside parallel regions */
    double serial;   /* work outside them */
    double waiting;
    double mpi;
    double idle;
    double overhead; /* no part of its own: measuring's estimated share of the others */
} Split;

Split summary_split(Group group);

/* The least and most that one thread had, among the threads that entered. */
typedef struct {
    double least;
    double most;
    const Thread *most_on;
} Spread;

typedef struct {
    const Region *region;
    const CallPath *path; /* NULL in a summary by region */
    Values values;
    double total;     /* by path: the self time of this path and of all below it */
    unsigned threads; /* how many entered */
    Spread work;
    Spread wait;
} Row;

/* An array of Row, with the most self time first. */
GArray *summary_by_region(Group group);

/* An array of Row in the tree's order: a path, then its children, the largest total first. */
GArray *summary_by_path(Group group);

/* Takes the estimated cost of measuring out of every thread's times. */
void summary_compensate(Run *run);

#endif
