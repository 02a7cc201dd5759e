/* The trace's general writer. Only one chunk of a thread's trace is mapped at a time. */
#include "runtime/core/log.h"

#include "runtime/core/store.h"

#include <errno.h>
#include <sched.h>
#include <sys/mman.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a head is stored as one number");

/* Chunks grow quickly at first, then slowly, so that the unused end of the last stays small. */
static uint64_t size_after(uint64_t size)
{
    enum { QUICK_GROWTH_ENDS = 64 << 10 };
    size += size < QUICK_GROWTH_ENDS ? MAX(size, CHUNK_ALIGNMENT) : size / 4;
    return MIN(size, STORE_LARGEST_TRACE_CHUNK);
}

static bool next_chunk(Lane *lane, uint64_t time)
{
    Log *log = &lane->log;
    if (!lane->traced)
        return false;
    int error = errno;
    if (log->chunk)
        munmap(log->chunk, log->chunk->size);
    log->chunk_size = size_after(log->chunk_size);
    log->chunk = store_trace_chunk(lane, log->chunk_size, time);
    log->next = log->limit = NULL;
    if (log->chunk) {
        log->next = (uint8_t *)(log->chunk + 1);
        log->limit = (uint8_t *)log->chunk + log->chunk->size - LOG_LONGEST_EVENT;
    } else {
        lane->traced = 0;
    }
    errno = error;
    return log->chunk;
}

static uint8_t *put_number(uint8_t *next, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *next++ = (uint8_t)(number | 0x80);
    *next++ = (uint8_t)number;
    return next;
}

void log_event(Lane *lane, uint64_t code, uint64_t time, const uint64_t *numbers, unsigned count)
{
    Log *log = &lane->log;
    time = MAX(time, log->time);
    if (log->next >= log->limit && !next_chunk(lane, time))
        return;
    uint64_t ticks = time - log->time;
    uint8_t *next = put_number(log->next, 2 * code + (ticks != 0));
    if (ticks)
        next = put_number(next, ticks);
    for (unsigned index = 0; index < count; index++)
        next = put_number(next, numbers[index]);
    log->time = time;
    log_commit(log, next);
    /* Moving to another CPU takes longer than a short gap. */
    if (ticks >= LOG_SHORT_TICKS && time == lane->thread.last)
        log_cpu(lane);
}

void log_enter(Lane *lane, const Node *node, uint64_t time)
{
    log_event(lane, LOG_FIRST_NODE + (uint64_t)node->number, time, NULL, 0);
}

void log_leaves(Lane *lane, unsigned count)
{
    while (count-- > 0)
        log_event(lane, TRACE_LEAVE, lane->thread.last, NULL, 0);
}

void log_identity(Lane *lane, TraceEventType type, uint64_t id)
{
    uint64_t number = log_difference(lane, type, id);
    log_keep_identity(lane, type, id);
    log_event(lane, type, lane->thread.last, &number, 1);
}

uint64_t log_head(uint64_t code)
{
    uint64_t head = 0;
    uint64_t size = (uint64_t)(put_number((uint8_t *)&head, 2 * code) - (uint8_t *)&head);
    return head | size << LOG_HEAD_SIZE_SHIFT;
}

void log_cpu(Lane *lane)
{
    int error = errno;
    int cpu = sched_getcpu();
    errno = error;
    if (cpu >= 0 && cpu != lane->log.cpu) {
        lane->log.cpu = cpu;
        log_event(lane, TRACE_CPU, lane->log.time, &(uint64_t){(uint64_t)cpu}, 1);
    }
}
