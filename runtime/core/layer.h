/*
 * What a layer over the runtime, such as MPI's, may call beside the POMP API. The shared library
 * exports these for layers of the same release only; they are no part of the API.
 *
 * A layer opens and closes its regions with pomp_layer_begin and pomp_end. It chooses the numbers
 * for its own events and notes, and records them in docs/run-format.md.
 */
#ifndef OPARI_CORE_LAYER_H
#define OPARI_CORE_LAYER_H

#include <opari/pomp.h>
#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(default)

/* Whether this process measures, and whether it also traces. The first starts its run. */
bool pomp_layer_is_measuring(void);
bool pomp_layer_is_tracing(void);

/*
 * Like pomp_begin, but the budget never leaves the visit out of a trace. Returns whether the visit
 * is being traced.
 */
bool pomp_layer_begin(const struct pomp_region *region);

/*
 * The region for a call that returns to this address, or null if the thread records nothing now.
 * Both strings must last, and a routine's name must always be at the same address. Programs
 * hold a copy of the POMP2 layer, which calls this, so it has to stay as it is in later releases.
 */
const struct pomp_region *pomp_layer_site(const char *kind, const char *name,
                                          const void *return_address);

/* Add to the totals of the innermost open region. */
void pomp_layer_count_sent(uint64_t messages, uint64_t bytes);
void pomp_layer_count_received(uint64_t messages, uint64_t bytes);

/*
 * Traces a TRACE_LAYER event with up to TRACE_MAX_VALUES values, which take less room when small.
 * Its time is that of the thread's previous event, unless it is to be fresh.
 */
void pomp_layer_event(unsigned type, bool fresh, const uint64_t *values, unsigned count);

/* Stores a SnapshotNote. */
void pomp_layer_note(unsigned type, const void *data, uint32_t size);

void pomp_layer_set_rank(uint32_t rank, uint32_t ranks);

/* What a measuring process knows of its job before any communication. */
typedef struct {
    const char *folder;
    uint64_t id; /* of the launch: a folder can hold several */
    uint32_t rank;
    uint32_t ranks;           /* 0 under an unknown launcher */
    uint64_t start_monotonic; /* moment 0 */
    uint64_t start_realtime;
} Launch;

Launch pomp_layer_launch(void);

/* The present moment as snapshot.h counts: nanoseconds since the process began measuring. */
uint64_t pomp_layer_moment(void);

#pragma GCC visibility pop

#endif
