/* The process's file: chunks that are reserved on disk and then mapped into memory. */
#ifndef OPARI_CORE_STORE_H
#define OPARI_CORE_STORE_H

#include "runtime/core/state.h"

enum { STORE_LARGEST_TRACE_CHUNK = 256 << 10 };

/*
 * Makes the file, with room for a first record of this size. Returns 0 or an errno value. Call with
 * the lock held.
 */
int store_create(const char *folder, uint32_t rank, uint32_t *sequence, size_t first_size);

/*
 * A zeroed record in *chunk, which is replaced when it is full. If the file can take no more, the
 * record is only in memory; if memory has run out too, it is null. Call the first with the lock
 * held, and the second without it.
 */
void *store_record_locked(Chunk **chunk, size_t size);
void *store_lane_record(Lane *lane, size_t size);

/* Lets readers see a record that has been filled in. */
static inline void store_publish(Record *record, RecordType type)
{
    atomic_signal_fence(memory_order_release);
    record->type = type;
}

/* Gives the space that a trace kept for the profile back to the disk. Call with the lock held. */
void store_return_headroom(void);

/* Returns null if the trace has had to end, as it then does at this time. */
Chunk *store_trace_chunk(const Lane *lane, uint64_t size, uint64_t time);

#endif
