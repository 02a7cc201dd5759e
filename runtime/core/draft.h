/* Writes short trace events with no call. Where a draft fails, log.h can write the same events. */
#ifndef OPARI_CORE_DRAFT_H
#define OPARI_CORE_DRAFT_H

#include "runtime/core/log.h"

/* The events of one moment. They count only once draft_commit accepts them. */
typedef struct {
    uint8_t *next;
    uint64_t ticks; /* since the previous event */
    bool needs_time;
} Draft;

HOT void draft_bytes(Draft *draft, uint64_t bytes, uint64_t count)
{
    __builtin_memcpy(draft->next, &bytes, sizeof bytes);
    draft->next += count;
}

HOT void draft_number(Draft *draft, uint64_t number)
{
    for (; UNLIKELY(number >= 0x80); number >>= 7)
        *draft->next++ = (uint8_t)(number | 0x80);
    *draft->next++ = (uint8_t)number;
}

/* A time always takes two bytes, so that no later store's address waits for the clock. */
HOT uint64_t draft_time(const Draft *draft)
{
    return (draft->ticks + (draft->ticks & ~UINT64_C(0x7f))) | 0x80;
}

/* Head is from log_head. */
HOT void draft_event(Draft *draft, uint64_t head)
{
    draft_bytes(draft, head | draft->needs_time, head >> LOG_HEAD_SIZE_SHIFT);
    if (draft->needs_time)
        draft_bytes(draft, draft_time(draft), 2);
    draft->needs_time = false;
}

HOT void draft_plain(Draft *draft, unsigned code)
{
    if (draft->needs_time)
        draft_bytes(draft, (2 * code + 1) | draft_time(draft) << 8, 3);
    else
        *draft->next++ = (uint8_t)(2 * code);
    draft->needs_time = false;
}

HOT void draft_identity(Lane *lane, Draft *draft, TraceEventType type, uint64_t id)
{
    draft_plain(draft, type);
    draft_number(draft, log_difference(lane, type, id));
    log_keep_identity(lane, type, id);
}

/*
 * A fresh draft is at the last reading of the clock; else at the time of the previous event. Once
 * this is true, the draft must be committed.
 */
HOT bool draft_begin(Lane *lane, Draft *draft, bool fresh)
{
    uint64_t time = lane->thread.last;
    *draft = (Draft){.next = lane->log.next, .ticks = time - lane->log.time, .needs_time = fresh};
    if (UNLIKELY(draft->ticks >= (fresh ? LOG_SHORT_TICKS : 1)) ||
        UNLIKELY(draft->next >= lane->log.limit))
        return false;
    lane->log.time = time;
    return true;
}

HOT bool draft_commit(Lane *lane, const Draft *draft)
{
    log_commit(&lane->log, draft->next);
    return true;
}

/* Enters a node, and then perhaps has an event with an identity; TRACE_ENTER stands for none. */
HOT bool draft_enter(Lane *lane, bool fresh, const Node *node, TraceEventType type, uint64_t id)
{
    Draft draft;
    if (!draft_begin(lane, &draft, fresh))
        return false;
    draft_event(&draft, node->head);
    if (type != TRACE_ENTER)
        draft_identity(lane, &draft, type, id);
    return draft_commit(lane, &draft);
}

/* At most three. */
HOT bool draft_leaves(Lane *lane, bool fresh, unsigned count)
{
    Draft draft;
    if (!draft_begin(lane, &draft, fresh))
        return false;
    draft_plain(&draft, count == 1 ? TRACE_LEAVE : LOG_LEAVE_TWO + count - 2);
    return draft_commit(lane, &draft);
}

#endif
