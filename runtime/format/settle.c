/* Closes the visits that a thread left open, as the runtime would have. */
#include "runtime/format/paths.h"

typedef struct {
    Image *image;
    Frame *frames;
    uint64_t task_ticks;
    bool finished;
} Stack;

/* The depth of the thread's top frame, with its stack in *frames; 0 if nothing is open. */
static size_t find_frames(Image *image, const ThreadRecord *record, Frame **frames)
{
    StackRecord *stack = image_find(image, record->stack, RECORD_STACK);
    size_t room = stack ? (stack->record.size - sizeof *stack) / sizeof(Frame) : 0;
    size_t depth =
        ((uintptr_t)record->top - (uintptr_t)record->stack - sizeof *stack) / sizeof(Frame);
    if (depth >= room) {
        image_doubt(image);
        return 0;
    }
    *frames = stack->frames;
    return depth;
}

/* When the team that a worker still waits in ended, or 0. */
static uint64_t find_release(const Image *image, const Frame *lowest)
{
    if (!(lowest->state & FRAME_WORKER) || !(lowest->state & FRAME_TIMED))
        return 0;
    const Team *team = image_find(image, lowest->team, RECORD_TEAM);
    return team && team->id == lowest->id ? team->release : 0;
}

static void unfold(const Stack *stack, Frame *frame, uint64_t ticks)
{
    /* Far more than real recursion has between two visits; keeps a damaged stack quick. */
    enum { FARTHEST = 4096 };
    for (Frame *lender = frame - 1;
         lender > stack->frames && lender->salt != frame->salt && frame - lender < FARTHEST;
         lender--)
        lender->start += ticks;
}

static void add_visit(Node *node, uint64_t ticks, bool whole)
{
    node->ticks += ticks;
    if (whole) {
        node->min = MIN(node->min, ticks);
        node->max = MAX(node->max, ticks);
    }
}

static void close_frame(Stack *stack, Frame *frame, uint64_t time)
{
    Node *node = image_find(stack->image, frame->node, RECORD_NODE);
    if (frame->state & FRAME_TEAM)
        stack->task_ticks = frame->task_ticks;
    if (!node || (frame->state & FRAME_HIDDEN))
        return;
    node->unclosed += stack->finished;
    if (!(frame->state & FRAME_TIMED))
        return;
    uint64_t elapsed = time - stack->task_ticks - frame->start;
    uint64_t ticks = (int64_t)elapsed > 0 ? elapsed : 0;
    if (frame->state & FRAME_FOLDED)
        unfold(stack, frame, ticks);
    if (frame->state & FRAME_TASK)
        stack->task_ticks += elapsed;
    node->exact += !(frame->state & (FRAME_EXACT | FRAME_RESUMED));
    add_visit(node, ticks, !(frame->state & FRAME_PIECE));
}

uint64_t paths_settle(Snapshot *snapshot, SnapshotThread *thread, const ThreadRecord *record,
                      uint64_t end)
{
    Image *image = snapshot->image;
    Stack stack = {image, NULL, record->task_ticks, snapshot->state == PROCESS_FINISHED};
    size_t depth = find_frames(image, record, &stack.frames);
    uint64_t release = depth ? find_release(image, stack.frames + 1) : 0;
    if (release) {
        end = MAX(MIN(release, end), record->last);
        thread->release = image_moment(image, end);
    }
    thread->begin = image_moment(image, record->begin);
    thread->end = image_moment(image, record->last);
    for (; depth > 0; depth--) {
        Frame *frame = &stack.frames[depth];
        uint64_t time = end;
        if (frame->state & FRAME_RESTING) {
            time = MAX(MIN(pace_end(&frame->pace), end), record->last);
            thread->rest = image_moment(image, time);
        }
        if (frame->state & FRAME_TIMED)
            thread->end = image_moment(image, time);
        close_frame(&stack, frame, time);
    }
    thread->begin = MIN(thread->begin, thread->end);
    return end;
}

void paths_settle_walks(Snapshot *snapshot, const uint64_t *ends)
{
    Image *image = snapshot->image;
    for (size_t index = 0; index < image->records[RECORD_NODE].count; index++) {
        Node *node = image_record(image, RECORD_NODE, index);
        if (!node->since || node->thread >= snapshot->thread_count)
            continue;
        uint64_t end = ends[node->thread];
        SnapshotThread *thread = &snapshot->threads[node->thread];
        thread->end = MAX(thread->end, image_moment(image, end));
        node->unclosed += snapshot->state == PROCESS_FINISHED;
        add_visit(node, end - MIN(node->since, end), true);
    }
}
