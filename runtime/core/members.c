/* A thread's begin and end as a member of a team. */
#include "runtime/core/teams.h"
#include "runtime/core/warm.h"

static void log_membership(Lane *lane, uint64_t id, int number, int size)
{
    uint64_t numbers[] = {log_difference(lane, TRACE_TEAM_BEGIN, id), (uint32_t)number,
                          (uint32_t)size};
    log_keep_identity(lane, TRACE_TEAM_BEGIN, id);
    log_event(lane, TRACE_TEAM_BEGIN, lane->thread.last, numbers, 3);
    log_cpu(lane);
}

static void begin_as_forker(Lane *lane, Region *region, int size)
{
    frames_close(lane, tree_key(region->id, PART_FORK));
    Frame *frame = lane->thread.top;
    if (!(frame->state & FRAME_TEAM) || !(frame->state & FRAME_INHERITED))
        return;
    frame->team_size = (uint32_t)size;
    if (frame->state & FRAME_TRACED)
        log_membership(lane, frame->id, 0, size);
}

/* The acquiring load makes the forking thread's path safe to read. */
static const Node *forking_path(const Team *team)
{
    (void)atomic_load_explicit(&team->id, memory_order_acquire);
    return team->node;
}

/* The table of edges also leads from another thread's Team to this thread's node for it. */
HOT uint64_t team_key(const Team *team)
{
    return (uintptr_t)team / RECORD_ALIGNMENT;
}

static Node *worker_node(Lane *lane, const Team *team)
{
    uint64_t key = team_key(team);
    Node *node = table_find(&lane->edges, key);
    if (UNLIKELY(!node)) {
        node = tree_copy_path(lane, forking_path(team));
        table_add(&lane->edges, key, node);
    }
    return node;
}

static void begin_as_worker(Lane *lane, Region *region, pomp_token token, int number, int size)
{
    Team *team = team_of(token);
    if (token & TOKEN_TIMED)
        __builtin_prefetch(team);
    frames_close_all(lane);
    Node *node = worker_node(lane, team);
    if (UNLIKELY(node == lane->hidden)) {
        frames_hide(lane, region->id);
    } else if (token & TOKEN_TIMED) {
        uint64_t id = team->id;
        Frame *frame =
            frames_follow(lane, node, region->id, team->state, team->weight, lane_now(lane));
        team_enter(lane, frame, team, id, FRAME_TEAM | FRAME_WORKER);
        if (frame->state & FRAME_TRACED)
            log_membership(lane, id, number, size);
    } else {
        team_enter(lane, frames_follow(lane, node, region->id, 0, 0, 0), team,
                   token & TOKEN_GENERATION, FRAME_TEAM | FRAME_WORKER);
    }
}

static Lane *claim_for_member(pomp_token token, int number)
{
    if (token && number > 0)
        return lane_claim_slowly((uint32_t)number, forking_path(team_of(token))->thread);
    return lane_claim_slowly(0, SNAPSHOT_NONE);
}

GENERAL void begin(Region *region, pomp_token team, int thread_number, int team_size)
{
    Lane *lane = lane_claim_quickly();
    if (UNLIKELY(!lane))
        lane = lanes_are_closed() ? NULL : claim_for_member(team, thread_number);
    if (!lane)
        return;
    if (UNLIKELY(!team)) {
        frames_tidy(lane);
        frames_hide(lane, region->id);
    } else if (thread_number == 0) {
        begin_as_forker(lane, region, team_size);
    } else {
        begin_as_worker(lane, region, team, thread_number, team_size);
    }
    lane_release(lane);
}

HOT bool warm_trace_begin(Lane *lane, uint64_t id, int size)
{
    Draft draft;
    if (!draft_begin(lane, &draft, true))
        return false;
    draft_plain(lane, &draft, TRACE_LEAVE);
    draft_identity(lane, &draft, TRACE_TEAM_BEGIN, id);
    draft_number(&draft, 0);
    draft_number(&draft, (uint32_t)size);
    if (!draft_commit(lane, &draft))
        return false;
    log_keep_identity(lane, TRACE_TEAM_BEGIN, id);
    return true;
}

HOT bool warm_begin_as_forker(Lane *lane, Region *region, int size)
{
    Frame *fork = lane->thread.top;
    if (UNLIKELY(fork->key != tree_key(region->id, PART_FORK)))
        return false;
    if (LIKELY(!fork->state)) {
        lane->thread.top = fork - 1;
        return true;
    }
    if (!warm_is_exact(fork->state, 0) || !warm_can_close(fork) || !warm_read_clock(lane) ||
        (lane->traced && !warm_trace_begin(lane, fork[-1].id, size)))
        return false;
    fork[-1].team_size = (uint32_t)size;
    warm_pop_exact(lane, fork);
    return true;
}

/* From one team that was only counted to the next. */
HOT bool warm_begin_as_worker(Lane *lane, Region *region, pomp_token token)
{
    Frame *last = lane->thread.stack->frames + 1;
    Node *node = warm_child(lane, 0, team_key(team_of(token)));
    if (!node || !token || (token & TOKEN_TIMED) || node == lane->hidden ||
        lane->thread.top->state != FRAME_CLOSING || last->state != (FRAME_TEAM | FRAME_WORKER))
        return false;
    team_restore_outer(lane, last);
    lane->thread.top = last - 1;
    team_enter(lane, warm_push(lane, node, region->id, 0), team_of(token), token & TOKEN_GENERATION,
               FRAME_TEAM | FRAME_WORKER);
    return true;
}

void pomp_parallel_begin(Region *region, pomp_token team, int thread_number, int team_size)
{
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && (LIKELY(thread_number == 0)
                                      ? warm_begin_as_forker(lane, region, team_size)
                                      : warm_begin_as_worker(lane, region, team))))
        begin(region, team, thread_number, team_size);
}

GENERAL void arrive(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    /* Under POMP_ENDS_REGION, the worksharing construct has opened the barrier. */
    const Frame *frame =
        lane->thread.top->state & FRAME_CLOSING ? NULL : frames_unwind(lane, region->id, true);
    if (frame && (frame->state & FRAME_TEAM))
        team_close_with(frames_open_part(lane, region, PART_BARRIER, frames_time_if_needed(lane)));
    else if (frame)
        frames_close_down_to(lane, frame);
    lane_release(lane);
}

HOT bool warm_arrive(Lane *lane, Region *region)
{
    const Frame *top = lane->thread.top;
    if (UNLIKELY(top->key != region->id))
        return top->state & FRAME_CLOSING;
    if (!warm_follow_team(lane, tree_key(region->id, PART_BARRIER), true))
        return false;
    team_close_with(lane->thread.top);
    return true;
}

void pomp_parallel_end(Region *region)
{
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && warm_arrive(lane, region)))
        arrive(region);
}
