/* A region: a place in the user's source that threads enter and leave. */
#ifndef OPARI_READ_REGION_H
#define OPARI_READ_REGION_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    KIND_OTHER, /* a kind that this release does not know; kind_name has its word */
    KIND_PROGRAM,
    KIND_PARALLEL,
    KIND_FOR,
    KIND_LOOP,
    KIND_SECTIONS,
    KIND_SECTION,
    KIND_SINGLE,
    KIND_SCOPE,
    KIND_WORKSHARE,
    KIND_MASTER,
    KIND_MASKED,
    KIND_CRITICAL,
    KIND_ORDERED,
    KIND_ATOMIC,
    KIND_FLUSH,
    KIND_BARRIER,
    KIND_IMPLICIT_BARRIER, /* has the file and lines of the construct that it closes */
    KIND_TASK,
    KIND_TASK_CREATE, /* has the file and lines of the task */
    KIND_TASKWAIT,
    KIND_TASKYIELD,
    KIND_TASKGROUP,
    KIND_TASKLOOP,
    KIND_TASKLOOP_BODY,
    KIND_LOCK, /* name is the routine's */
    KIND_TARGET,
    KIND_USER,
    KIND_FUNCTION,
    KIND_MPI,
    KIND_COUNT
} RegionKind;

/* No string is NULL. They hold the user's bytes as they were: see opari/table/text.h. */
typedef struct Region {
    unsigned index; /* in Run.regions */
    uint64_t id;
    RegionKind kind;
    unsigned flags; /* the POMP_ bits of opari/pomp.h */
    const char *kind_name;
    const char *name;
    const char *file;
    unsigned first_line;
    unsigned last_line;
    const char *function;
    const char *clauses;
    /* The construct that an implicit barrier closes or a task_create creates; else this region. */
    const struct Region *construct;
} Region;

RegionKind region_kind_parse(const char *word);
const char *region_kind_name(RegionKind kind);

/* The kind, with the name where there is one: "for", "critical (bins)", "omp_set_lock". Free it. */
char *region_title(const Region *region);

#endif
