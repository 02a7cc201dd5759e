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
 * Registers a region that is a call site, before its first visit: its file is an object's path, and
 * address is in that object.
 */
void pomp_layer_place(const struct pomp_region *region, uint64_t address);

/* Adds to the bytes of the innermost open region. */
void pomp_layer_count_bytes(uint64_t sent, uint64_t received);

/*
 * Traces a TRACE_LAYER event with up to TRACE_MAX_VALUES values, which take less room when small.
 * Its time is that of the thread's previous event, unless it is to be fresh.
 */
void pomp_layer_event(unsigned type, bool fresh, const uint64_t *values, unsigned count);

/* Stores a SnapshotNote. */
void pomp_layer_note(unsigned type, const void *data, uint32_t size);

void pomp_layer_set_rank(uint32_t rank, uint32_t ranks);

/* The present moment as snapshot.h counts: nanoseconds since the process began measuring. */
uint64_t pomp_layer_moment(void);

#pragma GCC visibility pop

#endif
