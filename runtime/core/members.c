/* A thread's begin and end as a member of a team. */
#include "runtime/core/steps.h"
#include "runtime/core/teams.h"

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

/* Returns whether the thread is now on a walk, which keeps its lane. */
static bool begin_as_worker(Lane *lane, Region *region, pomp_token token, int number, int size)
{
    Team *team = team_of(token);
    if (token & POMP_TOKEN_TIMED)
        __builtin_prefetch(team);
    frames_close_all(lane);
    Node *node = worker_node(lane, team);
    if (UNLIKELY(node == lane->hidden)) {
        frames_hide(lane, region->id);
    } else if (token & POMP_TOKEN_TIMED) {
        uint64_t id = team->id;
        Frame *frame =
            frames_follow(lane, node, region->id, team->state, team->weight, lane_now(lane));
        team_enter(lane, frame, team, id, FRAME_TEAM | FRAME_WORKER);
        if (frame->state & FRAME_TRACED)
            log_membership(lane, id, number, size);
    } else if (lane_is_off(lane)) {
        team_enter_counted(lane, frames_follow(lane, node, region->id, 0, 0, 0), token);
    } else {
        lane->pause.start = 0;
        walk_start(lane);
        lane->team = token;
        return walk_end_counted_step(pomp_walk_into(&node->spot, SPOT_TEAM | SPOT_WORKER));
    }
    return false;
}

static Lane *claim_for_member(pomp_token token, int number)
{
    if (token && number > 0)
        return lane_claim_slowly((uint32_t)number, forking_path(team_of(token))->thread);
    return lane_claim_slowly(0, SNAPSHOT_NONE);
}

/* A program that inlines the call gives no number for a counted team. */
static bool is_forker(const Lane *lane, pomp_token token, int number)
{
    return number < 0 ? forking_path(team_of(token))->thread == lane->thread.index : number == 0;
}

GENERAL void begin_frame(Region *region, pomp_token team, int thread_number, int team_size)
{
    Lane *lane = lane_claim_quickly();
    if (UNLIKELY(!lane))
        lane = lanes_are_closed() ? NULL : claim_for_member(team, thread_number);
    if (!lane)
        return;
    lane_pause(lane);
    if (UNLIKELY(!team)) {
        frames_tidy(lane);
        frames_hide(lane, region->id);
    } else if (is_forker(lane, team, thread_number)) {
        begin_as_forker(lane, region, team_size);
    } else if (begin_as_worker(lane, region, team, thread_number, team_size)) {
        return;
    }
    lane_finish(lane);
}

HOT bool draft_begin_team(Lane *lane, int size)
{
    Draft draft;
    if (!draft_begin(lane, &draft, true))
        return false;
    draft_plain(&draft, LOG_BEGIN_FORKED);
    draft_number(&draft, (uint32_t)size);
    return draft_commit(lane, &draft);
}

static void log_begin_team(Lane *lane, const Node *whole, int size)
{
    log_leaves(lane, 1);
    log_membership(lane, whole->teams->id, 0, size);
}

/* Only the thread that forked the team is in its fork. */
HOT bool step_begin(Lane *lane, uint64_t id, int size, unsigned how)
{
    if (!step_is_in(id, 0, POMP_SPOT_PART))
        return false;
    Node *fork = walk_node(walk_open_spot());
    Node *whole = walk_node(fork->spot.after.open);
    uint64_t now = step_time(lane, how);
    if (!STEP_TRACE(lane, how, draft_begin_team(lane, size), log_begin_team(lane, whole, size)))
        return false;
    whole->team_size = (uint32_t)size;
    step_out(fork, now);
    return true;
}

/* The forking thread leaves its fork. A worker goes straight on from its last closing barrier. */
HOT struct pomp_spot *count_begin(Lane *lane, uint64_t id, pomp_token token)
{
    const unsigned worker = SPOT_TEAM | SPOT_WORKER;
    const struct pomp_spot *barrier = walk_open_spot();
    if (LIKELY(!(barrier->mode & SPOT_CLOSING)))
        return pomp_step_close(id, 0, POMP_SPOT_PART);
    if (UNLIKELY(!barrier->partner) ||
        UNLIKELY((walk_node(barrier)->next_token ^ token) << (64 - TOKEN_GENERATION_SHIFT)) ||
        UNLIKELY(walk_team_of(barrier)->mode != (POMP_SPOT_COUNTED | worker)) ||
        !pomp_walk_may_open(barrier->partner, id))
        return NULL;
    lane->team = token;
    return pomp_walk_into(barrier->partner, worker);
}

/* Makes a worker's next counted team the partner of its closing barrier. */
static void expect_team(Lane *lane, pomp_token token)
{
    struct pomp_spot *barrier = walk_open_spot();
    if ((barrier->mode & SPOT_CLOSING) && token && !(token & POMP_TOKEN_TIMED)) {
        Node *node = table_find(&lane->edges, team_key(team_of(token)));
        barrier->partner = node && node != lane->hidden ? &node->spot : NULL;
        walk_node(barrier)->next_token = token;
    }
}

GENERAL void begin(Region *region, pomp_token team, int thread_number, int team_size)
{
    Lane *lane = walk_resume();
    if (UNLIKELY(!(team & TOKEN_OF_TEAM)))
        team = 0;
    if (lane)
        expect_team(lane, team);
    if (!WALK(lane, step_begin(lane, region->id, team_size, 0),
              count_begin(lane, region->id, team)))
        begin_frame(region, team, thread_number, team_size);
}

void pomp_parallel_begin(Region *region, pomp_token team, int thread_number, int team_size)
{
    if (!WALK_QUICKLY(step_begin(walk_lane(), region->id, team_size, STEP_QUICK),
                      count_begin(walk_lane(), region->id, team)))
        begin(region, team, thread_number, team_size);
}

GENERAL void arrive_frame(Region *region)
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
    lane_finish(lane);
}

HOT struct pomp_spot *count_arrive(uint64_t id)
{
    struct pomp_spot *open = pomp_walker.at->open;
    if (open->mode & SPOT_CLOSING)
        return open;
    return pomp_walk_is_in(id, POMP_SPOT_BASE | SPOT_WORKER, SPOT_TEAM)
               ? walk_into_barrier(id, SPOT_CLOSING)
               : NULL;
}

/* Workers have read the Team. Its cache line comes back for the join while the barrier lasts. */
HOT void prepare_release(const struct pomp_spot *team)
{
    if (team->mode == (POMP_SPOT_TIMED | SPOT_TEAM))
        __builtin_prefetch(walk_node(team)->teams, 1);
}

HOT bool step_arrive(Lane *lane, uint64_t id, unsigned how)
{
    const unsigned closing = POMP_SPOT_PART | SPOT_CLOSING;
    const struct pomp_spot *open = walk_open_spot();
    if (open->mode == (POMP_SPOT_TIMED | closing)) {
        prepare_release(walk_team_of(open));
        return true;
    }
    prepare_release(open);
    return step_is_in(id, POMP_SPOT_BASE, SPOT_TEAM) && step_follow(lane, id, closing, how);
}

GENERAL void arrive(Region *region)
{
    Lane *lane = walk_claim(region, PART_BARRIER);
    if (!WALK(lane, step_arrive(lane, region->id, 0), count_arrive(region->id)))
        arrive_frame(region);
}

void pomp_parallel_end(Region *region)
{
    if (!WALK_QUICKLY(step_arrive(walk_lane(), region->id, STEP_QUICK), count_arrive(region->id)))
        arrive(region);
}
