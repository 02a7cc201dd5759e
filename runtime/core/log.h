/* Appends events to a thread's trace, in the encoding of layout.h. */
#ifndef OPARI_CORE_LOG_H
#define OPARI_CORE_LOG_H

#include "runtime/core/state.h"

enum { LOG_SHORT_TICKS = 1 << 14, LOG_HEAD_SIZE_SHIFT = 56 };

/* Writes an event with any numbers. A time before that of the previous event means the same. */
void log_event(Lane *lane, uint64_t code, uint64_t time, const uint64_t *numbers, unsigned count);

void log_enter(Lane *lane, const Node *node, uint64_t time);

/* Leaves this many nodes, at the thread's last reading of the clock. */
void log_leaves(Lane *lane, unsigned count);

/* Writes an event with an identity, at the thread's last reading of the clock. */
void log_identity(Lane *lane, TraceEventType type, uint64_t id);

/* The bytes that open an event with no time, and above LOG_HEAD_SIZE_SHIFT how many they are. */
uint64_t log_head(uint64_t code);

/* Notes the thread's CPU, if it has changed. */
void log_cpu(Lane *lane);

HOT void log_commit(Log *log, uint8_t *end)
{
    log->next = end;
    __builtin_prefetch(end + LOG_LONGEST_EVENT, 1);
    atomic_signal_fence(memory_order_release);
    log->chunk->used = (uint64_t)(end - (uint8_t *)log->chunk);
}

/* The number that stands for an identity. */
HOT uint64_t log_difference(const Lane *lane, TraceEventType type, uint64_t id)
{
    uint64_t difference = id - lane->log.ids[id_series(type)];
    return (difference << 1) ^ (0 - (difference >> 63));
}

/* Makes an identity that has been written the previous one of its series. */
HOT void log_keep_identity(Lane *lane, TraceEventType type, uint64_t id)
{
    lane->log.ids[id_series(type)] = id;
}

#endif
