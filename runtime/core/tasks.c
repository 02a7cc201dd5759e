/*
 * Tasks, taskgroups and taskloops. A task's node hangs under its team, wherever it runs. Its time
 * goes into the thread's task_ticks, which every frame takes off the clock, so the frames that it
 * interrupts stand still. A task that is not timed adds its node's mean instead; that never happens
 * directly in a timed wait, where it could pass work off as waiting.
 */
#include "runtime/core/tasks.h"

#include "runtime/core/teams.h"
#include "runtime/core/warm.h"
#include "runtime/core/worksharing.h"

GENERAL pomp_token create(Region *region, RegionPart part, unsigned how)
{
    Lane *lane = lane_claim();
    if (!lane)
        return 0;
    uint64_t id = lane_new_id(lane);
    if (frames_open(lane, region, part, how)->state & FRAME_TRACED)
        log_identity(lane, TRACE_TASK_CREATE, id);
    lane_finish(lane);
    return id << TOKEN_TASK_SHIFT;
}

pomp_token pomp_task_create_begin(Region *region)
{
    Lane *lane = walk_claim_frames();
    uint64_t id = lane ? lane->ids + 1 : 0;
    bool done =
        lane &&
        warm_open(lane, tree_key(region->id, PART_CREATE), OPEN_BRIEF, TRACE_TASK_CREATE, id) &&
        lane_new_id(lane);
    return warm_done(lane, done) ? id << TOKEN_TASK_SHIFT : create(region, PART_CREATE, OPEN_BRIEF);
}

void pomp_task_create_end(Region *region)
{
    event_close(region, PART_CREATE);
}

void tasks_prepare_host(Lane *lane)
{
    frames_tidy(lane);
    if (UNLIKELY((lane->thread.top->state & (FRAME_PACED | FRAME_TASK)) == FRAME_PACED))
        worksharing_open_kept_barrier(lane);
}

void tasks_start(Lane *lane, Frame *frame, unsigned state, TraceEventType type, uint64_t id)
{
    unsigned host = frame[-1].state;
    if (!(state & FRAME_EXACT) && ((host & FRAME_TIMED) || lane->credit)) {
        state |= FRAME_CLOCKED | (host & FRAME_TRACED);
        frame[-1].node->hosted++;
    }
    frame->credit = lane->credit;
    frame->id = id;
    lane->credit = state & (FRAME_EXACT | FRAME_SAMPLED) ? TASK_CREDIT : 0;
    if (!(state & FRAME_TIMED)) {
        frame->state = state | FRAME_TASK;
        return;
    }
    frame->task_ticks = lane->thread.task_ticks;
    frames_start(lane, frame, state | FRAME_TASK, lane_now(lane));
    if (state & FRAME_TRACED)
        log_identity(lane, type, id);
}

/* Returns null, with a hidden frame open, if the task is not recorded. */
static Frame *push_task(Lane *lane, Region *region)
{
    tasks_prepare_host(lane);
    Node *node = lane_is_off(lane) ? lane->hidden
                                   : tree_child(lane, lane->home, region, PART_WHOLE, NODE_TASK);
    if (UNLIKELY(node == lane->hidden)) {
        frames_hide(lane, region->id);
        return NULL;
    }
    node->visits++;
    return frames_push(lane, node, region->id);
}

GENERAL void begin_task(Region *region, uint64_t task)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    Frame *frame = push_task(lane, region);
    if (frame)
        tasks_start(lane, frame, frames_schedule(lane, frame), TRACE_TASK_BEGIN, task);
    lane_finish(lane);
}

HOT bool warm_begin_task(Lane *lane, Region *region, uint64_t task)
{
    unsigned host = lane->thread.top->state;
    Node *node = warm_child(lane, lane->home->salt, region->id);
    if (!node || !warm_has_room(lane))
        return false;
    if (LIKELY(!(host | lane->credit)) && warm_only_counts(node)) {
        Frame *frame = warm_push(lane, node, region->id, FRAME_TASK);
        frame->credit = 0;
        frame->id = task;
        return true;
    }
    if (UNLIKELY(node == lane->hidden) && !(host & (FRAME_PACED | FRAME_CLOSING)))
        return frames_push_in_room(lane, lane->thread.top->node, region->id, FRAME_HIDDEN);
    if (UNLIKELY(!node->always_timed || (host & (FRAME_PACED | FRAME_CLOSING))) ||
        !warm_read_clock(lane) ||
        (lane->traced && !draft_enter(lane, true, node, TRACE_TASK_BEGIN, task)))
        return false;
    Frame *frame = warm_push(lane, node, region->id, warm_exact(lane) | FRAME_TASK);
    frame->credit = lane->credit;
    frame->id = task;
    frame->task_ticks = lane->thread.task_ticks;
    frame->burden = lane->burden;
    lane->credit = TASK_CREDIT;
    return true;
}

void pomp_task_begin(Region *region, pomp_token task)
{
    Lane *lane = walk_claim_frames();
    uint64_t id = task >> TOKEN_TASK_SHIFT;
    if (!warm_done(lane, lane && warm_begin_task(lane, region, id)))
        begin_task(region, id);
}

HOT bool warm_end_task(Lane *lane, Region *region)
{
    Frame *top = lane->thread.top;
    if (UNLIKELY(top->key != region->id))
        return false;
    if (LIKELY(top->state == FRAME_TASK)) {
        frames_end_untimed_task(lane, top);
        lane->thread.top = top - 1;
        return true;
    }
    if (UNLIKELY(top->state == FRAME_HIDDEN))
        return warm_close(lane, region->id, false);
    if (!warm_is_exact(top->state, FRAME_TASK) || !warm_can_close(top) || !warm_read_clock(lane) ||
        (lane->traced && !draft_leaves(lane, true, 1)))
        return false;
    lane->thread.task_ticks += (uint64_t)warm_pop_exact(lane, top);
    frames_end_timed_task(lane, top);
    return true;
}

void pomp_task_end(Region *region)
{
    Lane *lane = walk_claim_frames();
    if (!warm_done(lane, lane && warm_end_task(lane, region)))
        frames_close_event(region, PART_WHOLE);
}

void pomp_taskgroup_enter(Region *region)
{
    event_open(region, PART_WHOLE, NODE_HAS_PARTS);
}

void pomp_taskgroup_wait(Region *region)
{
    frames_open_part_event(region, PART_WAIT);
}

void pomp_taskgroup_exit(Region *region)
{
    event_close(region, PART_WHOLE);
}

pomp_token pomp_taskloop_enter(Region *region)
{
    return create(region, PART_WHOLE, 0);
}

void pomp_taskloop_exit(Region *region)
{
    event_close(region, PART_WHOLE);
}

/*
 * Short iterations that follow each other share one frame, a stretch. It rests between them, and
 * whatever other event comes next closes it.
 */
static void begin_stretch(Lane *lane, Region *region, uint64_t loop)
{
    Frame *frame = push_task(lane, region);
    if (!frame)
        return;
    frame->node->exact++;
    tasks_start(lane, frame, FRAME_EXACT | lane->traced, TRACE_TASK_BEGIN, loop);
    frame->pace = (Pace){.mark = lane->thread.last, .stride = 1};
    frame->state |= FRAME_PACED | FRAME_FOLLOWS;
}

GENERAL void begin_iteration(Region *region, uint64_t loop)
{
    Lane *lane = lane_claim();
    if (lane) {
        begin_stretch(lane, region, loop);
        lane_finish(lane);
    }
}

HOT bool wake_stretch(Lane *lane, Region *region, uint64_t loop)
{
    Frame *top = lane->thread.top;
    if (UNLIKELY(!(top->state & FRAME_RESTING) || top->id != loop || !loop))
        return false;
    top->node->visits++;
    top->node->exact++;
    top->key = region->id;
    top->salt = top->node->salt;
    top->state = (top->state & ~(unsigned)FRAME_RESTING) | FRAME_PIECE;
    return true;
}

void pomp_taskloop_begin(Region *region, pomp_token loop)
{
    Lane *lane = walk_claim_frames();
    uint64_t id = loop >> TOKEN_TASK_SHIFT;
    if (!warm_done(lane, lane && wake_stretch(lane, region, id)))
        begin_iteration(region, id);
}

HOT bool rest_stretch(Frame *frame)
{
    frame->key = frame->salt = 0;
    frame->state |= FRAME_RESTING;
    return true;
}

static void end_paced_iteration(Lane *lane, Frame *frame)
{
    if (++frame->pace.since >= frame->pace.stride)
        frames_checkpoint(lane, &frame->pace);
    if (frame->pace.stride == 1)
        frames_pop(lane, lane->thread.last);
    else
        rest_stretch(frame);
}

GENERAL void end_iteration(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    Frame *frame = frames_unwind(lane, region->id, false);
    if (frame && (frame->state & FRAME_PACED))
        end_paced_iteration(lane, frame);
    else if (frame)
        frames_close_down_to(lane, frame);
    lane_finish(lane);
}

void pomp_taskloop_end(Region *region)
{
    Lane *lane = walk_claim_frames();
    Frame *top = lane ? lane->thread.top : NULL;
    if (!warm_done(lane, top && LIKELY(top->key == region->id && (top->state & FRAME_PACED)) &&
                             warm_keep_pace(&top->pace) && rest_stretch(top)))
        end_iteration(region);
}
