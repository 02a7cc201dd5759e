/*
 * Tasks, taskgroups and taskloops. A task's node hangs under its team, wherever it runs. Its time
 * goes into the thread's task_ticks, which every frame takes off the clock, so the frames that it
 * interrupts stand still. A task that is not timed adds its node's mean instead; that never happens
 * directly in a timed wait, where it could pass work off as waiting.
 */
#include "runtime/core/tasks.h"

#include "runtime/core/frames.h"
#include "runtime/core/worksharing.h"

HOT pomp_token create(Region *region, RegionPart part, unsigned how)
{
    Lane *lane = lane_claim();
    if (!lane)
        return 0;
    uint64_t id = lane_new_id(lane);
    if (frames_open(lane, region, part, how)->state & FRAME_TRACED)
        log_identity(lane, TRACE_TASK_CREATE, id);
    lane_release(lane);
    return id;
}

pomp_token pomp_task_create_begin(Region *region)
{
    return create(region, PART_CREATE, OPEN_BRIEF);
}

void pomp_task_create_end(Region *region)
{
    event_close(region, PART_CREATE);
}

HOT void prepare_host(Lane *lane)
{
    if (UNLIKELY(!lane->thread.top->salt))
        frames_tidy(lane);
    if (UNLIKELY((lane->thread.top->state & (FRAME_PACED | FRAME_TASK)) == FRAME_PACED))
        worksharing_open_kept_barrier(lane);
}

void tasks_prepare_host(Lane *lane)
{
    prepare_host(lane);
}

HOT void start(Lane *lane, Frame *frame, unsigned state, TraceEventType type, uint64_t id)
{
    unsigned host = frame[-1].state;
    if (!(state & FRAME_EXACT) && ((host & FRAME_TIMED) || lane->credit))
        state |= FRAME_CLOCKED | (host & FRAME_TRACED);
    frame->credit = lane->credit;
    frame->id = id;
    lane->credit = state & (FRAME_EXACT | FRAME_SAMPLED) ? TASK_CREDIT : 0;
    if (!(state & FRAME_TIMED)) {
        frame->state = state | FRAME_TASK;
        return;
    }
    frame->task_ticks = lane->thread.task_ticks;
    frames_start(lane, frame, state | FRAME_TASK, lane_now(lane));
    frame->readings = lane->readings;
    if (state & FRAME_TRACED)
        log_identity(lane, type, id);
}

void tasks_start(Lane *lane, Frame *frame, unsigned state, TraceEventType type, uint64_t id)
{
    start(lane, frame, state, type, id);
}

/* Returns null, with a hidden frame open, if the task is not recorded. */
HOT Frame *push_task(Lane *lane, Region *region)
{
    prepare_host(lane);
    Node *node = table_find(&lane->edges, lane->home->salt + region->id);
    if (UNLIKELY(!node || lane_is_off(lane)))
        node = lane_is_off(lane) ? lane->hidden
                                 : tree_child(lane, lane->home, region, PART_WHOLE, NODE_TASK);
    if (UNLIKELY(node == lane->hidden)) {
        frames_hide(lane, region->id);
        return NULL;
    }
    node->visits++;
    return frames_push(lane, node, region->id);
}

void pomp_task_begin(Region *region, pomp_token task)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    Frame *frame = push_task(lane, region);
    if (LIKELY(frame)) {
        bool due = frame->node->visits >= frame->node->due;
        start(lane, frame, due ? frames_schedule(lane, frame) : 0, TRACE_TASK_BEGIN, task);
    }
    lane_release(lane);
}

void pomp_task_end(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    Frame *top = lane->thread.top;
    if (LIKELY(top->key == region->id && top->state == FRAME_TASK)) {
        frames_end_untimed_task(lane, top);
        lane->thread.top = top - 1;
    } else {
        frames_close_slowly(lane, region->id);
    }
    lane_release(lane);
}

void pomp_taskgroup_enter(Region *region)
{
    event_open(region, PART_WHOLE, NODE_HAS_PARTS);
}

void pomp_taskgroup_wait(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    if (frames_unwind(lane, region->id, false))
        frames_open_part(lane, region, PART_WAIT, frames_time_if_needed(lane));
    lane_release(lane);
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
static void begin_stretch(Lane *lane, Region *region, pomp_token loop)
{
    Frame *frame = push_task(lane, region);
    if (!frame)
        return;
    frame->node->exact++;
    tasks_start(lane, frame, FRAME_EXACT | lane->traced, TRACE_TASK_BEGIN, loop);
    frame->pace = (Pace){.mark = lane->thread.last, .stride = 1};
    frame->state |= FRAME_PACED | FRAME_FOLLOWS;
}

void pomp_taskloop_begin(Region *region, pomp_token loop)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    Frame *top = lane->thread.top;
    if (LIKELY((top->state & FRAME_RESTING) && top->id == loop && loop && !lane_is_off(lane))) {
        top->node->visits++;
        top->node->exact++;
        top->key = region->id;
        top->salt = top->node->salt;
        top->state = (top->state & ~(unsigned)FRAME_RESTING) | FRAME_PIECE;
    } else {
        begin_stretch(lane, region, loop);
    }
    lane_release(lane);
}

HOT void end_iteration(Lane *lane, Frame *frame)
{
    if (UNLIKELY(!(frame->state & FRAME_PACED))) {
        frames_close_down_to(lane, frame);
        return;
    }
    if (++frame->pace.since >= frame->pace.stride)
        frames_checkpoint(lane, &frame->pace);
    if (frame->pace.stride == 1) {
        frames_pop(lane, lane->thread.last);
        return;
    }
    frame->key = frame->salt = 0;
    frame->state |= FRAME_RESTING;
}

void pomp_taskloop_end(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return;
    Frame *frame = frames_unwind(lane, region->id, false);
    if (LIKELY(frame))
        end_iteration(lane, frame);
    lane_release(lane);
}
