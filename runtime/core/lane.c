/* Gives threads their lanes, and takes them back. */
#include "runtime/core/lane.h"

#include "runtime/core/frames.h"
#include "runtime/core/guest.h"
#include "runtime/core/process.h"
#include "runtime/core/store.h"
#include "runtime/core/walk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_FRAMES = 24 };

_Thread_local Lane *current_lane;
Lane no_lane = {.busy = true};

static size_t stack_size(size_t frames)
{
    return sizeof(StackRecord) + frames * sizeof(Frame);
}

static void use_stack(Lane *lane, StackRecord *stack, size_t frames, size_t depth)
{
    store_publish(&stack->record, RECORD_STACK);
    lane->thread.stack = stack;
    lane->thread.top = stack->frames + depth;
    lane->last_frame = stack->frames + frames - 1;
}

void lane_grow_stack(Lane *lane)
{
    Frame *frames = lane->thread.stack->frames;
    size_t count = (size_t)(lane->last_frame - frames) + 1;
    StackRecord *larger = store_lane_record(lane, stack_size(2 * count));
    if (larger) {
        memcpy(larger->frames, frames, count * sizeof(Frame));
        use_stack(lane, larger, 2 * count, (size_t)(lane->thread.top - frames));
    } else {
        process->now.record->faults |= FAULT_PROFILE_NO_SPACE;
        lane->gate = GATE_STOPPED;
        lane->thread.top = frames;
    }
}

static Lane *make_lane(uint32_t number, uint32_t forker)
{
    Measurement *now = &process->now;
    Chunk *records = NULL;
    Lane *lane = store_record_locked(&records, sizeof(Lane));
    StackRecord *stack = store_record_locked(&records, stack_size(FIRST_FRAMES));
    if (!lane || !stack)
        return NULL;
    lane->records = records;
    if (!tree_plant(lane))
        return NULL;
    stack->frames[0] = (Frame){.node = lane->root, .salt = lane->root->salt};
    use_stack(lane, stack, FIRST_FRAMES, 0);

    lane->thread.index = now->lane_count++;
    lane->thread.number = number;
    lane->thread.forker = forker;
    lane->cycles = now->cycles;
    lane->reading_cost = (uint32_t)(now->record->costs.timed / 2 + 0.5);
    lane->traced = now->record->traced ? FRAME_TRACED : 0;
    lane->ids = lane->spending.random = (uint64_t)lane->thread.index << TRACE_CREATOR_SHIFT;
    lane->log.time = now->record->start;
    lane->log.cpu = -1;
    lane->thread.begin = lane_now(lane);
    lane->next = now->lanes;
    now->lanes = lane;
    store_publish(&lane->thread.record, RECORD_THREAD);
    return lane;
}

static Lane *adopt_lane(uint32_t number, uint32_t forker)
{
    for (Lane **link = &process->now.retired_lanes; *link; link = &(*link)->next_retired) {
        Lane *lane = *link;
        if (lane->thread.number == number && lane->thread.forker == forker &&
            !frames_await_release(lane)) {
            *link = lane->next_retired;
            lane->retired = false;
            return lane;
        }
    }
    return NULL;
}

static Lane *find_lane(uint32_t number, uint32_t forker)
{
    if (!process_start_measuring())
        return NULL;
    Lane *lane = adopt_lane(number, forker);
    lane = lane ? lane : make_lane(number, forker);
    if (!lane) {
        process->now.record->faults |= FAULT_PROFILE_NO_SPACE;
        return NULL;
    }
    lane->gate = process->off ? GATE_OFF : 0;
    lane->thread.system_id = (uint32_t)gettid();
    pthread_setspecific(process->lane_key, lane);
    clock_update_rate();
    return lane;
}

/* The lane is told, so that it can clear the variable of every copy of the library. */
static void remember(Lane *lane)
{
    for (int index = 0; index < LANE_CACHES && !current_lane; index++) {
        if (!lane->caches[index]) {
            lane->caches[index] = &current_lane;
            current_lane = lane;
        }
    }
}

static Lane *attach(uint32_t number, uint32_t forker)
{
    process_load();
    Lane *lane = pthread_getspecific(process->lane_key);
    /* While measurement is off, only a team that began before needs a new lane. */
    if (!lane && (!process->off || forker != SNAPSHOT_NONE)) {
        Manners manners;
        current_lane = &no_lane;
        guest_lock(&manners);
        bool first = process->now.lane_count == 0;
        lane = find_lane(number, forker);
        guest_unlock(&manners);
        if (lane && first)
            process_log_early_off(lane);
        current_lane = NULL;
    }
    if (lane)
        remember(lane);
    return lane;
}

Lane *lane_claim_slowly(uint32_t number, uint32_t forker)
{
    Lane *lane = current_lane ? current_lane : attach(number, forker);
    if (lane == &no_lane)
        return NULL;
    if (lane && lane->busy)
        walk_put_aside(lane);
    if (process->now.phase == PHASE_STOPPED && pomp_walker.state == WALKER_STANDING)
        walk_set_state(walk_may_inline ? POMP_WALKER_SILENT : WALKER_CLOSED);
    if (!lane || (lane->gate & GATE_STOPPED))
        return NULL;
    if (lane->busy) {
        process->now.record->faults |= FAULT_EVENTS_DROPPED;
        return NULL;
    }
    lane->busy = true;
    atomic_signal_fence(memory_order_seq_cst);
    return lane;
}

void lane_retire(void *data)
{
    Lane *lane = data;
    Manners manners;
    guest_begin(&manners);
    bool claimed = !lane->busy || walk_land(lane);
    lane->busy = true;
    if (claimed && !(lane->gate & GATE_STOPPED) && !frames_await_release(lane))
        frames_close_all(lane);
    if (lane->walker)
        walk_forget(lane, lane->walker);
    lane->busy = false;
    for (int index = 0; index < LANE_CACHES && lane->caches[index]; index++) {
        *lane->caches[index] = NULL;
        lane->caches[index] = NULL;
    }
    pthread_mutex_lock(&process->now.lock);
    lane->retired = true;
    lane->next_retired = process->now.retired_lanes;
    process->now.retired_lanes = lane;
    guest_unlock(&manners);
}

void lanes_set_gate(uint8_t gate)
{
    for (Lane *lane = process->now.lanes; lane; lane = lane->next)
        lane->gate = (uint8_t)((lane->gate & GATE_STOPPED) | gate);
}

void lanes_note_starvation(void)
{
    for (Lane *lane = process->now.lanes; lane; lane = lane->next) {
        char path[64];
        char text[96];
        snprintf(path, sizeof path, "/proc/self/task/%u/schedstat", lane->thread.system_id);
        const char *second =
            !lane->retired && guest_read(path, text, sizeof text) ? strchr(text, ' ') : NULL;
        if (second)
            lane->thread.starved_ns = strtoull(second, NULL, 10) + 1;
    }
}
