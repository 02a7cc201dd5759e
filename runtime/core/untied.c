/*
 * Untied tasks. Suspending closes the task's frames and keeps a copy; resuming opens them again, on
 * whichever thread. A visit is counted where it began, and each thread keeps the time spent on it.
 */
#include "runtime/core/frames.h"
#include "runtime/core/store.h"
#include "runtime/core/tasks.h"

typedef struct {
    Node *node;
    uint64_t key;
    uint32_t state;
    uint32_t weight;
} SavedFrame;

typedef struct Suspension {
    Record record;
    Lane *owner;
    struct Suspension *next;
    uint64_t task;
    uint32_t size_class; /* it has room for 2 to this power of frames */
    _Atomic uint32_t count;
    SavedFrame frames[];
} Suspension;

enum { KEPT_STATE = FRAME_INHERITED | FRAME_HIDDEN | FRAME_FOLLOWS };

static void keep_spare(Lane *lane, Suspension *spare)
{
    spare->next = lane->spare_suspensions[spare->size_class];
    lane->spare_suspensions[spare->size_class] = spare;
}

static void collect_returned(Lane *lane)
{
    Suspension *next = atomic_exchange(&lane->returned_suspensions, NULL);
    while (next) {
        Suspension *spare = next;
        next = spare->next;
        keep_spare(lane, spare);
    }
}

static Suspension *take_suspension(Lane *lane, uint32_t count)
{
    uint32_t size_class = 1;
    while (count > UINT32_C(1) << size_class)
        size_class++;
    if (!lane->spare_suspensions[size_class])
        collect_returned(lane);
    Suspension *spare = lane->spare_suspensions[size_class];
    if (spare) {
        lane->spare_suspensions[size_class] = spare->next;
        return spare;
    }
    spare = store_lane_record(lane, sizeof *spare + (sizeof(SavedFrame) << size_class));
    if (spare) {
        spare->owner = lane;
        spare->size_class = size_class;
    }
    return spare;
}

/* It goes back to its owner, or a thread that only suspends would allocate for ever. */
static void give_back(Lane *lane, Suspension *used)
{
    if (used->owner == lane) {
        keep_spare(lane, used);
        return;
    }
    Suspension *_Atomic *returned = &used->owner->returned_suspensions;
    Suspension *first = *returned;
    do
        used->next = first;
    while (!atomic_compare_exchange_weak(returned, &first, used));
}

static Frame *find_task(Lane *lane, Region *region)
{
    frames_tidy(lane);
    Frame *frame = lane->thread.top;
    while (frame > lane->thread.stack->frames && frame->key != region->id &&
           !(frame->state & (FRAME_TASK | FRAME_TEAM)))
        frame--;
    return frame->key == region->id ? frame : NULL;
}

static Suspension *suspend(Lane *lane, Frame *task)
{
    uint32_t count = (uint32_t)(lane->thread.top - task) + 1;
    Suspension *saved = take_suspension(lane, count);
    if (!saved)
        return NULL;
    saved->task = task->id;
    unsigned states = 0;
    for (uint32_t index = 0; index < count; index++) {
        Frame *frame = task + index;
        saved->frames[index] =
            (SavedFrame){frame->node, frame->key, frame->state & KEPT_STATE, frame->weight};
        frame->state |= FRAME_PIECE;
        states |= frame->state;
    }
    atomic_store_explicit(&saved->count, count, memory_order_release);

    uint64_t time = states & FRAME_TIMED ? lane_now(lane) : 0;
    while (lane->thread.top > task)
        frames_pop(lane, time);
    if (task->state & FRAME_TRACED)
        log_identity(lane, TRACE_TASK_SUSPEND, task->id);
    frames_pop(lane, time);
    return saved;
}

pomp_token pomp_task_suspend(Region *region)
{
    Lane *lane = lane_claim();
    if (!lane)
        return 0;
    Frame *task = find_task(lane, region);
    Suspension *saved = task ? suspend(lane, task) : NULL;
    lane_finish(lane);
    return (uintptr_t)saved;
}

/* Returns null if the frame is hidden. */
static Frame *reopen(Lane *lane, const SavedFrame *saved, Node *parent)
{
    Node *node = saved->state & FRAME_HIDDEN ? lane->hidden
                                             : table_find(&lane->edges, parent->salt + saved->key);
    if (!node)
        node = tree_child_like(lane, parent, saved->node);
    if (node == lane->hidden) {
        frames_hide(lane, saved->key);
        return NULL;
    }
    Frame *frame = frames_push(lane, node, saved->key);
    frame->weight = saved->weight;
    return frame;
}

static unsigned resumed_state(const SavedFrame *saved)
{
    return saved->state ? saved->state | FRAME_PIECE | FRAME_RESUMED : 0;
}

static void resume(Lane *lane, Suspension *saved)
{
    uint32_t count = atomic_load_explicit(&saved->count, memory_order_acquire);
    tasks_prepare_host(lane);
    Frame *frame = reopen(lane, saved->frames, lane->home);
    if (frame)
        tasks_start(lane, frame, resumed_state(saved->frames), TRACE_TASK_RESUME, saved->task);
    for (uint32_t index = 1; index < count; index++) {
        frame = reopen(lane, &saved->frames[index], tree_home_of(lane->thread.top->node));
        if (!frame)
            continue;
        unsigned state = resumed_state(&saved->frames[index]);
        if (tree_folds_far(frame->node))
            state |= frames_fold(lane, frame);
        if (state & FRAME_TIMED)
            frames_start(lane, frame, state, frames_opening_time(lane, frame, OPEN_AT_LAST));
    }
    give_back(lane, saved);
}

void pomp_task_resume(Region *region, pomp_token suspended)
{
    (void)region;
    Lane *lane = suspended ? lane_claim() : NULL;
    if (lane) {
        resume(lane, (Suspension *)(uintptr_t)suspended);
        lane_finish(lane);
    }
}
