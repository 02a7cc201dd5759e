/*
 * Parallel regions. The forking thread decides whether a team is timed, and the token tells the
 * workers. A worker has no call at the end of the closing barrier: the forking thread leaves the
 * time in the Team, and the worker closes its frames from that at its next event.
 *
 * A token holds the Team's address, the low bits of its identity, and whether it is timed. So the
 * workers of a team that is only counted need not read anything that another thread writes.
 */
#include "runtime/core/teams.h"

#include "runtime/core/frames.h"
#include "runtime/core/store.h"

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

void team_leave(Lane *lane, const Frame *frame, uint64_t time)
{
    Team *team = frame->team;
    bool timed = frame->state & FRAME_INHERITED;
    lane->thread.task_ticks = frame->task_ticks;
    lane->home = frame->home;
    lane->credit = frame->credit;
    if (!(frame->state & FRAME_WORKER)) {
        atomic_store_explicit(&team->unsettled, timed ? team->size - 1 : 0, memory_order_relaxed);
        atomic_store_explicit(&team->release, MAX(time, 1), memory_order_release);
    } else if (timed && team->release) {
        team->unsettled--;
    }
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
HOT Team *free_team(Lane *lane, Node *node)
{
    for (Team *team = node->teams; team;) {
        team = team->next;
        if (LIKELY(team->release && !team->unsettled))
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

HOT pomp_token fork_team(Lane *lane, Region *region)
{
    Frame *frame = frames_open(lane, region, PART_WHOLE, NODE_TEAM | OPEN_BRIEF);
    Team *team = frame->state & FRAME_HIDDEN ? NULL : free_team(lane, tree_home_of(frame->node));
    if (UNLIKELY(!team)) {
        frames_close_down_to(lane, frame);
        return 0;
    }
    uint64_t id = lane_new_id(lane);
    team->state = frame->state & FRAME_INHERITED;
    team->weight = frame->weight;
    team->size = 1;
    atomic_store_explicit(&team->id, id, memory_order_release);
    atomic_store_explicit(&team->release, 0, memory_order_release);
    enter_team(lane, frame, team, id, FRAME_TEAM);
    if (frame->state & FRAME_TRACED)
        log_identity(lane, TRACE_FORK, id);
    frames_open_part(lane, region, PART_FORK, lane->thread.last);
    return (pomp_token)(uintptr_t)team << TOKEN_ADDRESS_SHIFT | (team->state ? TOKEN_TIMED : 0) |
           (id & TOKEN_GENERATION);
}

pomp_token pomp_parallel_fork(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return 0;
    pomp_token token = lane_is_off(lane) ? 0 : fork_team(lane, region);
    lane_release(lane);
    return token;
}

static void log_membership(Lane *lane, uint64_t id, int number, int size)
{
    uint64_t numbers[] = {log_difference(lane, TRACE_TEAM_BEGIN, id), (uint32_t)number,
                          (uint32_t)size};
    log_event(lane, TRACE_TEAM_BEGIN, lane->thread.last, numbers, 3);
    log_cpu(lane);
}

HOT void begin_as_forker(Lane *lane, Region *region, int size)
{
    frames_close(lane, tree_key(region->id, PART_FORK));
    const Frame *frame = lane->thread.top;
    if (!(frame->state & FRAME_TEAM) || !(frame->state & FRAME_INHERITED))
        return;
    frame->team->size = (uint32_t)size;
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

void pomp_parallel_begin(Region *region, pomp_token team, int thread_number, int team_size)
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

HOT void arrive(Lane *lane, Region *region)
{
    /* Under POMP_ENDS_REGION, the worksharing construct has opened the barrier. */
    if (lane->thread.top->state & FRAME_CLOSING)
        return;
    const Frame *frame = frames_unwind(lane, region->id, true);
    if (LIKELY(frame && (frame->state & FRAME_TEAM)))
        team_close_with(frames_open_part(lane, region, PART_BARRIER, frames_time_if_needed(lane)));
    else if (frame)
        frames_close_down_to(lane, frame);
}

void pomp_parallel_end(Region *region)
{
    Lane *lane = lane_claim();
    if (lane) {
        arrive(lane, region);
        lane_release(lane);
    }
}

HOT void join(Lane *lane, Region *region, const Team *team)
{
    Frame *top = lane->thread.top;
    if (LIKELY(top->state == FRAME_CLOSING && top[-1].state == FRAME_TEAM)) {
        team_leave(lane, top - 1, 0);
        lane->thread.top = top - 2;
        return;
    }
    frames_tidy(lane);
    for (Frame *frame = lane->thread.top; frame > lane->thread.stack->frames; frame--) {
        if (frame->key == region->id && (frame->state & FRAME_TEAM) && frame->team == team) {
            frames_close_down_to(lane, frame);
            return;
        }
    }
}

void pomp_parallel_join(Region *region, pomp_token team)
{
    Lane *lane = team ? lane_claim() : NULL;
    if (lane) {
        join(lane, region, team_of(team));
        lane_release(lane);
    }
}
