/* Opens and closes frames. */
#include "runtime/core/frames.h"

#include "runtime/core/budget.h"
#include "runtime/core/teams.h"

/* A node that follows others has no use for a review, unless it comes to lead. */
enum { FOLLOWER_REVIEW = 1024 };

static Frame *bottom_of(const Lane *lane)
{
    return lane->thread.stack->frames;
}

Frame *frames_push(Lane *lane, Node *node, uint64_t key)
{
    if (UNLIKELY(lane->thread.top == lane->last_frame))
        lane_grow_stack(lane);
    return frames_push_in_room(lane, node, key, 0);
}

void frames_start(Lane *lane, Frame *frame, unsigned state, uint64_t time)
{
    frame->start = time - lane->thread.task_ticks;
    frame->burden = lane->burden;
    atomic_signal_fence(memory_order_release);
    frame->state = state;
    if (state & FRAME_TRACED)
        log_enter(lane, frame->node, time);
}

Frame *frames_hide(Lane *lane, uint64_t key)
{
    Frame *frame = frames_push(lane, lane->thread.top->node, key);
    frame->state = FRAME_HIDDEN;
    return frame;
}

/* Returns FRAME_EXACT, FRAME_SAMPLED or 0 for the visit just counted. */
unsigned frames_schedule(Lane *lane, Frame *frame)
{
    Node *node = frame->node;
    if (node->interval <= 1) {
        node->exact++;
        return FRAME_EXACT | lane->traced;
    }
    return budget_samples(lane, frame) ? FRAME_SAMPLED : 0;
}

static int64_t ticks_so_far(const Node *node)
{
    return (int64_t)(node->ticks + (tree_visits(node) - node->exact) * node->guess);
}

/* The next timed frame below this one, short of the frame that a recursive visit folds into. */
static Frame *next_lender(const Lane *lane, Frame *frame, const Node *recursive)
{
    while (--frame > bottom_of(lane) && frame->salt != recursive->salt)
        if (frame->state & FRAME_TIMED)
            return frame;
    return NULL;
}

/* For a node that folds far. Returns the state that its frame needs for the sake of those below. */
unsigned frames_fold(Lane *lane, Frame *frame)
{
    unsigned state = 0;
    for (Frame *lender = frame; (lender = next_lender(lane, lender, frame->node));) {
        if (lender->node->lenders++ == 0)
            lender->node->lending_from = (uint64_t)ticks_so_far(lender->node);
        state = FRAME_FOLDED | FRAME_CLOCKED;
    }
    return state;
}

/* A recursive visit's time belongs to its target, so the frames between the two give it up. */
static void unfold(Lane *lane, Frame *frame, uint64_t ticks)
{
    for (Frame *lender = frame; (lender = next_lender(lane, lender, frame->node));) {
        Node *node = lender->node;
        lender->start += ticks;
        if (--node->lenders > 0)
            continue;
        int64_t returned = ticks_so_far(node) - (int64_t)node->lending_from;
        int64_t weight = lender->state & FRAME_SAMPLED ? lender->weight : 1;
        node->lent += weight * ((int64_t)ticks - returned);
    }
}

Frame *frames_open(Lane *lane, Region *region, RegionPart part, unsigned how)
{
    uint64_t key = tree_key(region->id, part);
    frames_tidy(lane);
    if (lane_is_off(lane))
        return frames_hide(lane, key);
    Node *parent = tree_home_of(lane->thread.top->node);
    Node *node = tree_child(lane, parent, region, part, how & OPEN_TRAITS);
    if (node == lane->hidden)
        return frames_hide(lane, key);

    Frame *frame = frames_push(lane, node, key);
    node->visits++;
    unsigned state = frames_schedule(lane, frame);
    if (tree_folds_far(node))
        state |= frames_fold(lane, frame);
    if (state && !(how & OPEN_BRIEF))
        lane->credit = TASK_CREDIT;
    if (state)
        frames_start(lane, frame, state, frames_opening_time(lane, frame, how));
    return frame;
}

Frame *frames_follow(Lane *lane, Node *node, uint64_t key, unsigned state, uint32_t weight,
                     uint64_t time)
{
    Frame *frame = frames_push(lane, node, key);
    node->visits++;
    if (state & FRAME_INHERITED) {
        node->exact += state & FRAME_EXACT;
        frame->weight = weight;
        frames_start(lane, frame, (state & FRAME_INHERITED) | FRAME_FOLLOWS, time);
    }
    return frame;
}

Frame *frames_open_part(Lane *lane, Region *region, RegionPart part, uint64_t time)
{
    const Frame *whole = lane->thread.top;
    uint64_t key = tree_key(region->id, part);
    Node *node = whole->state & FRAME_HIDDEN
                     ? lane->hidden
                     : tree_child(lane, tree_home_of(whole->node), region, part, 0);
    if (node == lane->hidden)
        return frames_hide(lane, key);
    return frames_follow(lane, node, key, whole->state, whole->weight, time);
}

void frames_open_event(Region *region, RegionPart part, unsigned how, TraceEventType type,
                       uint64_t id)
{
    Lane *lane = lane_claim();
    if (lane) {
        if ((frames_open(lane, region, part, how)->state & FRAME_TRACED) && type != TRACE_ENTER)
            log_identity(lane, type, id);
        lane_finish(lane);
    }
}

void frames_open_part_event(Region *region, RegionPart part)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    if (frames_unwind(lane, region->id, false))
        frames_open_part(lane, region, part, frames_time_if_needed(lane));
    lane_finish(lane);
}

static void record_visit(Lane *lane, const Frame *frame, uint64_t ticks)
{
    Node *node = frame->node;
    if (frame->state & FRAME_EXACT)
        node->ticks += ticks;
    else if (frame->weight)
        ticks = budget_add_sample(lane, frame, ticks);
    else
        return;
    if (!(frame->state & FRAME_PIECE))
        frames_note_extremes(node, ticks);
    if (--node->review > 0)
        return;
    if (frame->state & FRAME_FOLLOWS)
        node->review = FOLLOWER_REVIEW;
    else
        budget_review(lane, frame, ticks);
}

/* A task that was clocked anyway, and ran no others, is known exactly and leaves the sample. */
static bool is_known_task(const Lane *lane, const Frame *frame)
{
    return (frame->state & (FRAME_CLOCKED | FRAME_PIECE)) == FRAME_CLOCKED &&
           frame->task_ticks == lane->thread.task_ticks;
}

static void pop_timed_task(Lane *lane, Frame *frame, int64_t elapsed)
{
    uint64_t ticks = (uint64_t)MAX(elapsed, 0);
    if (is_known_task(lane, frame)) {
        frame->node->exact++;
        frame->node->ticks += ticks;
        frames_note_extremes(frame->node, ticks);
    } else if (frame->state & (FRAME_EXACT | FRAME_SAMPLED)) {
        record_visit(lane, frame, ticks);
    }
    lane->thread.task_ticks += (uint64_t)elapsed;
    frames_end_timed_task(lane, frame);
}

void frames_pop(Lane *lane, uint64_t time)
{
    Frame *frame = lane->thread.top;
    unsigned state = frame->state;
    if (state & FRAME_TEAM)
        team_leave(lane, frame, time);
    lane->thread.top = frame - 1;
    if (!(state & FRAME_TIMED)) {
        if (state & FRAME_TASK)
            frames_end_untimed_task(lane, frame);
        return;
    }
    if (state & FRAME_TRACED)
        log_event(lane, TRACE_LEAVE, time, NULL, 0);
    int64_t elapsed = frames_elapsed(lane, frame, time);
    if (state & FRAME_FOLDED)
        unfold(lane, frame, (uint64_t)MAX(elapsed, 0));
    if (state & FRAME_TASK)
        pop_timed_task(lane, frame, elapsed);
    else if (state & (FRAME_EXACT | FRAME_SAMPLED))
        record_visit(lane, frame, (uint64_t)MAX(elapsed, 0));
}

void frames_checkpoint(Lane *lane, Pace *pace)
{
    uint64_t now = lane_now(lane);
    uint64_t step = now > pace->mark ? (now - pace->mark) / pace->since : 0;
    uint16_t affordable = budget_stride(step);
    *pace = (Pace){.mark = now,
                   .step = (uint32_t)MIN(step, UINT32_MAX),
                   .stride = (uint16_t)MIN(affordable, 2 * pace->stride)};
}

uint64_t frames_pace_end(const Lane *lane, const Pace *pace, Node *doubter, uint64_t limit)
{
    uint64_t end = MAX(MIN(pace_end(pace), limit), lane->thread.last);
    doubter->doubt += end - lane->thread.last;
    return end;
}

static void end_rest(Lane *lane, uint64_t limit)
{
    Frame *top = lane->thread.top;
    if (top->state & FRAME_RESTING)
        frames_pop(lane, frames_pace_end(lane, &top->pace, top->node, limit));
}

/* A time of 0 stands for now. */
static void close_above(Lane *lane, const Frame *frame, uint64_t time)
{
    while (lane->thread.top > frame) {
        Frame *top = lane->thread.top;
        if (!time && (top->state & FRAME_TIMED))
            time = top->state & FRAME_FINISHED ? lane->thread.last : lane_now(lane);
        frames_pop(lane, time);
    }
}

static void note_unclosed_above(Lane *lane, const Frame *frame)
{
    for (const Frame *open = lane->thread.top; open > frame; open--)
        if (!(open->state & FRAME_HIDDEN) && open->node->part == PART_WHOLE)
            tree_home_of(open->node)->unclosed++;
}

/* The frame of the team that this thread is a worker in, if any: it is always the lowest. */
static const Frame *worker_frame(const Lane *lane)
{
    const Frame *lowest = bottom_of(lane) + 1;
    return lane->thread.top >= lowest && (lowest->state & FRAME_WORKER) ? lowest : NULL;
}

bool frames_await_release(const Lane *lane)
{
    const Frame *worker = worker_frame(lane);
    return worker && (worker->state & FRAME_TIMED) && !team_has_ended(worker);
}

void frames_close_all(Lane *lane)
{
    const Frame *worker = worker_frame(lane);
    uint64_t release = worker && (worker->state & FRAME_TIMED) ? worker->team->release : 0;
    if (lane->thread.top->state & FRAME_RESTING)
        end_rest(lane, release ? release : clock_read(lane->cycles));
    if (!worker)
        note_unclosed_above(lane, bottom_of(lane));
    close_above(lane, bottom_of(lane), release ? MAX(release, lane->thread.last) : 0);
}

void frames_tidy(Lane *lane)
{
    const Frame *top = lane->thread.top;
    if (top->salt)
        return;
    const Frame *worker = worker_frame(lane);
    if (worker && team_has_ended(worker))
        frames_close_all(lane);
    else if (top->state & FRAME_RESTING)
        end_rest(lane, clock_read(lane->cycles));
}

static Frame *find_open(Lane *lane, uint64_t key, bool any_level)
{
    frames_tidy(lane);
    for (Frame *frame = lane->thread.top; frame > bottom_of(lane); frame--) {
        if (frame->key == key)
            return frame;
        if (!any_level && (frame->state & (FRAME_TASK | FRAME_TEAM)))
            break;
    }
    return NULL;
}

Frame *frames_unwind(Lane *lane, uint64_t key, bool any_level)
{
    Frame *frame = find_open(lane, key, any_level);
    if (frame) {
        note_unclosed_above(lane, frame);
        close_above(lane, frame, 0);
    }
    return frame;
}

void frames_close_down_to(Lane *lane, const Frame *frame)
{
    note_unclosed_above(lane, frame);
    close_above(lane, frame - 1, 0);
}

void frames_close(Lane *lane, uint64_t key)
{
    const Frame *top = lane->thread.top;
    if (top->key == key) {
        frames_pop(lane,
                   top->state & FRAME_FINISHED ? lane->thread.last : frames_time_if_needed(lane));
        return;
    }
    const Frame *frame = find_open(lane, key, false);
    if (frame)
        frames_close_down_to(lane, frame);
}

void frames_close_event(Region *region, RegionPart part)
{
    Lane *lane = lane_claim();
    if (lane) {
        frames_close(lane, tree_key(region->id, part));
        lane_finish(lane);
    }
}

void frames_log_point(Lane *lane, TraceEventType type, const uint64_t *numbers, unsigned count)
{
    frames_tidy(lane);
    if (lane->traced)
        log_event(lane, type, lane_now(lane), numbers, count);
}
