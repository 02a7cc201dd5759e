/*
 * Parallel regions. The forking thread decides whether a team is timed, and the token tells the
 * workers. A worker has no call at the end of the closing barrier: the forking thread leaves the
 * time in the Team, and the worker closes its frames from that at its next event.
 *
 * A token holds the Team's address, the low bits of its identity, and whether it is timed. So the
 * workers of a team that is only counted need not read anything that another thread writes.
 */
#include "runtime/core/teams.h"

#include "runtime/core/store.h"
#include "runtime/core/warm.h"

enum { TOKEN_TIMED = 0x8000, TOKEN_GENERATION = 0x7fff, TOKEN_ADDRESS_SHIFT = 16 };

static Team *team_of(pomp_token token)
{
    return (Team *)(uintptr_t)(token >> TOKEN_ADDRESS_SHIFT);
}

bool team_has_ended(const Frame *frame)
{
    const Team *team = frame->team;
    return team->release || ((team->id ^ frame->id) & TOKEN_GENERATION);
}

HOT void restore_outer(Lane *lane, const Frame *frame)
{
    lane->thread.task_ticks = frame->task_ticks;
    lane->home = frame->home;
    lane->credit = frame->credit;
}

HOT void release_workers(Team *team, uint32_t unsettled, uint64_t time)
{
    atomic_store_explicit(&team->unsettled, unsettled, memory_order_relaxed);
    atomic_store_explicit(&team->release, MAX(time, 1), memory_order_release);
}

void team_leave(Lane *lane, const Frame *frame, uint64_t time)
{
    Team *team = frame->team;
    bool timed = frame->state & FRAME_INHERITED;
    restore_outer(lane, frame);
    if (!(frame->state & FRAME_WORKER))
        release_workers(team, timed ? frame->team_size - 1 : 0, time);
    else if (timed && team->release)
        team->unsettled--;
}

HOT bool is_free(const Team *team)
{
    return LIKELY(team->release) && LIKELY(!team->unsettled);
}

static Team *add_team(Lane *lane, Node *node)
{
    Team *team = store_lane_record(lane, sizeof(Team));
    if (!team)
        return NULL;
    team->node = node;
    team->next = node->teams ? node->teams->next : team;
    if (node->teams)
        node->teams->next = team;
    store_publish(&team->record, RECORD_TEAM);
    return node->teams = team;
}

/* A node's teams form a ring, which grows only while workers have yet to read old releases. */
static Team *free_team(Lane *lane, Node *node)
{
    for (Team *team = node->teams; team;) {
        team = team->next;
        if (is_free(team))
            return node->teams = team;
        if (team == node->teams)
            break;
    }
    return add_team(lane, node);
}

HOT void enter_team(Lane *lane, Frame *frame, Team *team, uint64_t id, unsigned role)
{
    frame->team = team;
    frame->id = id;
    frame->task_ticks = lane->thread.task_ticks;
    frame->home = lane->home;
    frame->credit = lane->credit;
    atomic_signal_fence(memory_order_release);
    frame->state |= role;
    lane->home = tree_home_of(frame->node);
    lane->credit = 0;
}

/* Makes the frame on top that of a new team, whose identity is the lane's next. */
HOT pomp_token lead_team(Lane *lane, Frame *frame, Team *team)
{
    uint64_t id = lane_new_id(lane);
    uint32_t state = frame->state & FRAME_INHERITED;
    team->state = state;
    team->weight = frame->weight;
    frame->team_size = 1;
    atomic_store_explicit(&team->id, id, memory_order_release);
    atomic_store_explicit(&team->release, 0, memory_order_release);
    enter_team(lane, frame, team, id, FRAME_TEAM);
    return (pomp_token)(uintptr_t)team << TOKEN_ADDRESS_SHIFT | (state ? TOKEN_TIMED : 0) |
           (id & TOKEN_GENERATION);
}

GENERAL pomp_token fork_team(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return 0;
    Frame *frame = frames_open(lane, region, PART_WHOLE, NODE_TEAM | OPEN_BRIEF);
    Team *team = frame->state & FRAME_HIDDEN ? NULL : free_team(lane, tree_home_of(frame->node));
    pomp_token token = team ? lead_team(lane, frame, team) : 0;
    if (team && (frame->state & FRAME_TRACED))
        log_identity(lane, TRACE_FORK, frame->id);
    if (team)
        frames_open_part(lane, region, PART_FORK, lane->thread.last);
    else
        frames_close_down_to(lane, frame);
    lane_release(lane);
    return token;
}

HOT bool warm_trace_fork(Lane *lane, const Node *whole, const Node *fork)
{
    Draft draft;
    if (!draft_begin(lane, &draft, true))
        return false;
    draft_event(lane, &draft, whole->head);
    draft_identity(lane, &draft, TRACE_FORK, lane->ids + 1);
    draft_event(lane, &draft, fork->head);
    if (!draft_commit(lane, &draft))
        return false;
    log_keep_identity(lane, TRACE_FORK, lane->ids + 1);
    return true;
}

/* Returns 0 if the event must go the general way, as a recursive one does: it has no teams. */
HOT pomp_token warm_fork(Lane *lane, Region *region)
{
    uint64_t fork_key = tree_key(region->id, PART_FORK);
    Node *whole = warm_child(lane, lane->thread.top->salt, region->id);
    Node *fork = whole ? warm_child(lane, whole->salt, fork_key) : NULL;
    if (!fork || !warm_has_room(lane, 2) || UNLIKELY(!whole->teams) || !is_free(whole->teams->next))
        return 0;
    Team *team = whole->teams = whole->teams->next;
    if (warm_only_counts(whole)) {
        pomp_token token = lead_team(lane, warm_push(lane, whole, region->id, 0), team);
        warm_push(lane, fork, fork_key, 0);
        return token;
    }
    if (UNLIKELY(whole->due != DUE_EXACT) || !warm_read_clock(lane) ||
        (lane->traced && !warm_trace_fork(lane, whole, fork)))
        return 0;
    pomp_token token = lead_team(lane, warm_push(lane, whole, region->id, warm_exact(lane)), team);
    warm_push(lane, fork, fork_key, warm_exact(lane) | FRAME_FOLLOWS);
    return token;
}

pomp_token pomp_parallel_fork(Region *region)
{
    Lane *lane = lane_claim_quickly();
    pomp_token token = lane ? warm_fork(lane, region) : 0;
    return warm_done(lane, token) ? token : fork_team(region);
}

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
static Node *worker_node(Lane *lane, const Team *team)
{
    uint64_t key = (uintptr_t)team / RECORD_ALIGNMENT;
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
        enter_team(lane, frame, team, id, FRAME_TEAM | FRAME_WORKER);
        if (frame->state & FRAME_TRACED)
            log_membership(lane, id, number, size);
    } else {
        enter_team(lane, frames_follow(lane, node, region->id, 0, 0, 0), team,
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

void pomp_parallel_begin(Region *region, pomp_token team, int thread_number, int team_size)
{
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && LIKELY(thread_number == 0) &&
                             warm_begin_as_forker(lane, region, team_size)))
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
    if (!warm_open_part(lane, tree_key(region->id, PART_BARRIER),
                        FRAME_TEAM | (top->state & FRAME_WORKER)))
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

GENERAL void join(Region *region, pomp_token team)
{
    Lane *lane = team ? lane_claim() : NULL;
    if (!lane)
        return;
    frames_tidy(lane);
    for (Frame *frame = lane->thread.top; frame > lane->thread.stack->frames; frame--) {
        if (frame->key == region->id && (frame->state & FRAME_TEAM) &&
            frame->team == team_of(team)) {
            frames_close_down_to(lane, frame);
            break;
        }
    }
    lane_release(lane);
}

HOT bool warm_trace_join(Lane *lane)
{
    Draft draft;
    if (!draft_begin(lane, &draft, true))
        return false;
    draft_plain(lane, &draft, TRACE_LEAVE);
    draft_plain(lane, &draft, TRACE_LEAVE);
    return draft_commit(lane, &draft);
}

HOT bool warm_join(Lane *lane, Team *team)
{
    Frame *barrier = lane->thread.top;
    Frame *whole = barrier - 1;
    if (UNLIKELY(!(barrier->state & FRAME_CLOSING) || !(whole->state & FRAME_TEAM) ||
                 whole->team != team))
        return false;
    if (LIKELY(whole->state == FRAME_TEAM)) {
        restore_outer(lane, whole);
        release_workers(team, 0, 0);
        lane->thread.top = whole - 1;
        return true;
    }
    if (!warm_is_exact(whole->state, FRAME_TEAM) || !warm_is_exact(barrier->state, FRAME_CLOSING) ||
        !warm_can_close(whole) || !warm_can_close(barrier) || !warm_read_clock(lane) ||
        (lane->traced && !warm_trace_join(lane)))
        return false;
    warm_pop_exact(lane, barrier);
    restore_outer(lane, whole);
    release_workers(team, whole->team_size - 1, lane->thread.last);
    warm_pop_exact(lane, whole);
    return true;
}

void pomp_parallel_join(Region *region, pomp_token team)
{
    Lane *lane = lane_claim_quickly();
    if (!warm_done(lane, lane && warm_join(lane, team_of(team))))
        join(region, team);
}
