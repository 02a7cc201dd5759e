/* Appends events to a thread's trace, in the encoding of layout.h. */
#ifndef OPARI_CORE_LOG_H
#define OPARI_CORE_LOG_H

#include "runtime/core/state.h"

enum { LOG_SHORT_TICKS = 1 << 14, LOG_SHORT_CODES = 64 };

/* Writes an event with any numbers. A time before that of the previous event means the same. */
void log_event(Lane *lane, uint64_t code, uint64_t time, const uint64_t *numbers, unsigned count);

/* Notes the thread's CPU, if it has changed. */
void log_cpu(Lane *lane);

HOT void log_commit(Log *log, uint8_t *end)
{
    log->next = end;
    atomic_signal_fence(memory_order_release);
    log->chunk->used = (uint64_t)(end - (uint8_t *)log->chunk);
}

/*
 * Starts an event whose code and time are short, and returns where it goes on; else null. Always
 * taking two bytes for the time saves a branch that could not be predicted.
 */
HOT uint8_t *log_short_head(Log *log, uint64_t code, uint64_t time)
{
    uint8_t *next = log->next;
    uint64_t ticks = time - log->time;
    if (UNLIKELY(next >= log->limit || ticks >= LOG_SHORT_TICKS || code >= LOG_SHORT_CODES))
        return NULL;
    uint32_t bytes =
        (uint32_t)(2 * code + (ticks != 0) + ((ticks & 0x7f) << 8) + 0x8000 + (ticks >> 7 << 16));
    __builtin_memcpy(next, &bytes, sizeof bytes);
    log->time = time;
    return next + (ticks ? 3 : 1);
}

HOT void log_plain(Lane *lane, uint64_t code, uint64_t time)
{
    uint8_t *end = log_short_head(&lane->log, code, time);
    if (LIKELY(end))
        log_commit(&lane->log, end);
    else
        log_event(lane, code, time, NULL, 0);
}

/* The number that stands for an identity, which becomes the previous one of its series. */
HOT uint64_t log_difference(Lane *lane, TraceEventType type, uint64_t id)
{
    uint64_t *previous = &lane->log.ids[id_series(type)];
    uint64_t difference = id - *previous;
    *previous = id;
    return (difference << 1) ^ (0 - (difference >> 63));
}

/* An event with an identity, at the thread's last reading of the clock. */
HOT void log_identity(Lane *lane, TraceEventType type, uint64_t id)
{
    uint64_t number = log_difference(lane, type, id);
    uint8_t *next = number < 0x80 ? log_short_head(&lane->log, type, lane->thread.last) : NULL;
    if (LIKELY(next)) {
        *next = (uint8_t)number;
        log_commit(&lane->log, next + 1);
    } else {
        log_event(lane, type, lane->thread.last, &(uint64_t){number}, 1);
    }
}

#endif
