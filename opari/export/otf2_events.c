/*
 * Turns a process's events into OTF2's. There a team or a task begins before its region is entered,
 * and a critical sets apart its body where we set apart its wait. A region's reference is its
 * index, and the body of a critical or ordered takes that of the wait.
 */
#include "opari/export/otf2.h"

/* Generation 0 is a thread's implicit task. */
typedef struct {
    const TeamComm *comm;
    uint32_t creator;
    uint32_t generation;
} TaskName;

/* What has been written for an open visit, and so must be closed with it. */
typedef struct {
    bool entered;
    bool forked;
    bool in_body;
    bool task_ended;
    const Region *body;
    const TeamComm *team;
    TaskName task; /* the one that runs while this visit is the innermost */
    bool switched;
} Frame;

typedef struct {
    OTF2_EvtWriter *writer;
    GArray *frames;      /* the first stands for being in nothing */
    MpiEvent collective; /* the blocking one that its call has begun, if that has a type */
} Location;

typedef struct {
    uint64_t id;
    uint32_t number;
    uint32_t acquisitions;
} Lock;

typedef struct {
    Location *locations; /* by Thread.number */
    GHashTable *teams;
    GHashTable *locks;
    Archive *archive;
} Translator;

/* One event, with all that its handlers need. */
typedef struct {
    const Translator *translator;
    const Event *event;
    OTF2_EvtWriter *writer;
    OTF2_TimeStamp time;
    GArray *frames;
    Frame *frame; /* the innermost */
} Step;

static const TeamComm *comm_of(const Step *step, uint64_t team)
{
    return g_hash_table_lookup(step->translator->teams, &team);
}

/* Fails for a thread that is not in the event's team, as when there is no team. */
static bool name_task(const Step *step, const Thread *creator, uint32_t generation, TaskName *name)
{
    const TeamComm *comm = step->event->team.size ? comm_of(step, step->event->team.id) : NULL;
    uint32_t count = 0;
    const uint64_t *members = comm && creator ? otf2_members(comm, &count) : NULL;
    for (uint32_t number = 0; number < count; number++)
        if (members[number] == creator->index) {
            *name = (TaskName){comm, number, generation};
            return true;
        }
    return false;
}

static bool name_explicit_task(const Step *step, TaskName *name)
{
    const Event *event = step->event;
    return event->path->region->construct->kind == KIND_TASK &&
           name_task(step, event->creator, (uint32_t)(event->id % UINT32_MAX) + 1, name);
}

static void write_switch(const Step *step, TaskName task)
{
    OTF2_EvtWriter_ThreadTaskSwitch(step->writer, NULL, step->time, task.comm->reference,
                                    task.creator, task.generation);
}

static void enter_region(const Step *step)
{
    OTF2_EvtWriter_Enter(step->writer, NULL, step->time, step->event->current->region->index);
    step->frame->entered = true;
}

static void open_body(const Step *step, Frame *frame)
{
    if (frame->body && !frame->in_body)
        OTF2_EvtWriter_Enter(step->writer, NULL, step->time, frame->body->index);
    frame->in_body = frame->body;
}

static void close_body(const Step *step)
{
    if (step->frame->in_body)
        OTF2_EvtWriter_Leave(step->writer, NULL, step->time, step->frame->body->index);
    step->frame->in_body = false;
}

static bool stands_for_body(const Region *region)
{
    return region->kind == KIND_CRITICAL_WAIT || region->kind == KIND_ORDERED_WAIT;
}

static void on_enter(Step *step)
{
    g_array_append_vals(step->frames, &(Frame){.task = step->frame->task}, 1);
    step->frame = &g_array_index(step->frames, Frame, step->frames->len - 1);
    const Region *region = step->event->path->region;
    if (region->kind != KIND_PARALLEL && region->kind != KIND_FORK && region->kind != KIND_TASK &&
        !stands_for_body(region))
        enter_region(step);
}

static void on_leave(const Step *step)
{
    const Region *region = step->event->path->region;
    const Frame *frame = step->frame;
    Frame *outer = step->frame - 1;
    close_body(step);
    if (frame->entered)
        OTF2_EvtWriter_Leave(step->writer, NULL, step->time, region->index);
    if (frame->switched && frame->task_ended)
        OTF2_EvtWriter_ThreadTaskComplete(step->writer, NULL, step->time,
                                          frame->task.comm->reference, frame->task.creator,
                                          frame->task.generation);
    if (frame->switched && outer->task.comm)
        write_switch(step, outer->task);
    if (frame->team)
        OTF2_EvtWriter_ThreadTeamEnd(step->writer, NULL, step->time, frame->team->reference);
    if (frame->forked)
        OTF2_EvtWriter_ThreadJoin(step->writer, NULL, step->time, OTF2_PARADIGM_OPENMP);
    if (stands_for_body(region) && outer->entered && !outer->body)
        outer->body = region;
    if (region->kind == KIND_ORDERED_WAIT)
        open_body(step, outer);
    g_array_set_size(step->frames, step->frames->len - 1);
}

static void on_fork(const Step *step)
{
    const TeamComm *comm = comm_of(step, step->event->id);
    if (!comm || step->frame->entered || step->frame->forked)
        return;
    uint32_t size = 0;
    otf2_members(comm, &size);
    OTF2_EvtWriter_ThreadFork(step->writer, NULL, step->time, OTF2_PARADIGM_OPENMP, size);
    step->frame->forked = true;
}

static void on_team_begin(const Step *step)
{
    if (step->frame->entered)
        return;
    if (name_task(step, step->event->thread, 0, &step->frame->task)) {
        step->frame->team = step->frame->task.comm;
        OTF2_EvtWriter_ThreadTeamBegin(step->writer, NULL, step->time,
                                       step->frame->team->reference);
    }
    enter_region(step);
}

static void on_task_create(const Step *step)
{
    TaskName task;
    if (name_explicit_task(step, &task))
        OTF2_EvtWriter_ThreadTaskCreate(step->writer, NULL, step->time, task.comm->reference,
                                        task.creator, task.generation);
}

static void on_task_begin(const Step *step)
{
    if (step->frame->entered)
        return;
    step->frame->switched = name_explicit_task(step, &step->frame->task);
    if (step->frame->switched)
        write_switch(step, step->frame->task);
    enter_region(step);
}

static Lock *find_lock(const Step *step)
{
    GHashTable *locks = step->translator->locks;
    Lock *lock = g_hash_table_lookup(locks, &step->event->id);
    if (!lock) {
        lock = g_new(Lock, 1);
        *lock = (Lock){step->event->id, g_hash_table_size(locks), 0};
        g_hash_table_insert(locks, &lock->id, lock);
    }
    return lock;
}

static void on_acquire(const Step *step)
{
    Lock *lock = find_lock(step);
    OTF2_EvtWriter_ThreadAcquireLock(step->writer, NULL, step->time, OTF2_PARADIGM_OPENMP,
                                     lock->number, ++lock->acquisitions);
    open_body(step, step->frame);
}

static void on_release(const Step *step)
{
    const Lock *lock = find_lock(step);
    close_body(step);
    OTF2_EvtWriter_ThreadReleaseLock(step->writer, NULL, step->time, OTF2_PARADIGM_OPENMP,
                                     lock->number, lock->acquisitions);
}

static void translate(void *data, const Event *event)
{
    const Translator *translator = data;
    Location *location = &translator->locations[event->thread->number];
    GArray *frames = location->frames;
    Step step = {translator,       event,
                 location->writer, (OTF2_TimeStamp)event->time,
                 frames,           &g_array_index(frames, Frame, frames->len - 1)};
    if (!event->current && event->type != TRACE_LEAVE)
        return;
    switch (event->type) {
    case TRACE_ENTER:
        on_enter(&step);
        break;
    case TRACE_LAYER:
        otf2_write_mpi(translator->archive, step.writer, event, &location->collective);
        break;
    case TRACE_LEAVE:
        if (location->collective.type)
            otf2_end_collective(translator->archive, step.writer, step.time, &location->collective);
        location->collective.type = 0;
        on_leave(&step);
        break;
    case TRACE_FORK:
        on_fork(&step);
        break;
    case TRACE_TEAM_BEGIN:
        on_team_begin(&step);
        break;
    case TRACE_TASK_CREATE:
        on_task_create(&step);
        break;
    case TRACE_TASK_BEGIN:
    case TRACE_TASK_RESUME:
        on_task_begin(&step);
        break;
    case TRACE_TASK_END:
        step.frame->task_ended = true;
        break;
    case TRACE_ACQUIRE:
        on_acquire(&step);
        break;
    case TRACE_RELEASE:
        on_release(&step);
        break;
    default:
        break;
    }
}

void otf2_write_events(Archive *archive, const Process *process)
{
    unsigned count = process->threads->len;
    g_autoptr(GHashTable) teams = otf2_find_teams(archive, process);
    g_autoptr(GHashTable) locks = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    g_autofree Location *locations = g_new(Location, count);
    for (unsigned number = 0; number < count; number++) {
        OTF2_LocationRef reference = otf2_location(process_thread(process, number));
        locations[number] = (Location){OTF2_Archive_GetEvtWriter(archive->archive, reference),
                                       g_array_new(FALSE, TRUE, sizeof(Frame)),
                                       {0}};
        g_array_set_size(locations[number].frames, 1);
    }
    stream_each(archive->run, process, &archive->progress, translate,
                &(Translator){locations, teams, locks, archive});
    for (unsigned number = 0; number < count; number++) {
        OTF2_EvtWriter_GetNumberOfEvents(
            locations[number].writer,
            &archive->event_counts[process_thread(process, number)->index]);
        OTF2_Archive_CloseEvtWriter(archive->archive, locations[number].writer);
        g_array_unref(locations[number].frames);
    }
}
