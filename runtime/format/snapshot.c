/* Builds a snapshot: the process, its threads and its notes. paths.h does the call paths. */
#include "runtime/format/snapshot.h"

#include "runtime/format/paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>

#define NANOSECOND 1e-9

const char *snapshot_fault_text(Fault fault)
{
    switch (fault) {
    case FAULT_TRACE_LIMIT:
        return "the trace reached POMP_TRACE_LIMIT";
    case FAULT_TRACE_NO_SPACE:
        return "the trace ran out of disk space";
    case FAULT_PROFILE_NO_SPACE:
        return "the profile ran out of space, so it lacks some call paths";
    case FAULT_EVENTS_DROPPED:
        return "some regions in signal handlers were not recorded";
    default:
        return "the file is truncated or damaged";
    }
}

static void describe_text(Snapshot *snapshot)
{
    enum { PROGRAM, HOST, FILTER, ARGUMENTS };
    const ProcessRecord *record = snapshot->image->process;
    uint32_t count = MIN(record->argument_count, record->record.size);
    const char **strings = image_allocate(snapshot->image, ARGUMENTS + count, sizeof *strings);
    snapshot->program = snapshot->host = snapshot->filter = "";
    snapshot->arguments = strings;
    if (!strings || !image_strings(&record->record, record->text, strings, ARGUMENTS + count)) {
        snapshot->image->damaged = true;
        return;
    }
    snapshot->program = strings[PROGRAM];
    snapshot->host = strings[HOST];
    snapshot->filter = strings[FILTER];
    snapshot->argument_count = count;
    memmove(strings, strings + ARGUMENTS, count * sizeof *strings);
    strings[count] = NULL;
}

static void describe_process(Snapshot *snapshot)
{
    const ProcessRecord *record = snapshot->image->process;
    ProcessState unfinished = snapshot->image->live ? PROCESS_RUNNING : PROCESS_CUT_SHORT;
    snapshot->state = record->end ? PROCESS_FINISHED : unfinished;
    snapshot->pid = record->pid;
    snapshot->parent_pid = record->parent_pid;
    snapshot->rank = record->rank;
    snapshot->ranks = record->ranks;
    snapshot->sequence = record->sequence;
    snapshot->cpus = record->cpus;
    snapshot->traced = record->traced;
    snapshot->budget = record->budget;
    snapshot->start_realtime = record->start_realtime;
    snapshot->start_monotonic = record->start_monotonic;
    snapshot->tick = record->tick_ns * NANOSECOND;
    snapshot->clock_cost = record->costs.clock * snapshot->tick;
    snapshot->timed_cost = record->costs.timed * snapshot->tick;
    snapshot->counted_cost = record->costs.counted * snapshot->tick;
    describe_text(snapshot);
}

/* A process that runs on this host is still in its open regions at the moment it is read. */
static uint64_t running_until(const Snapshot *snapshot, struct timespec now)
{
    const ProcessRecord *record = snapshot->image->process;
    struct utsname system;
    if (snapshot->state != PROCESS_RUNNING || uname(&system) != 0 ||
        strcmp(system.nodename, snapshot->host) != 0)
        return 0;
    double elapsed =
        (double)now.tv_sec / NANOSECOND + (double)now.tv_nsec - (double)record->start_monotonic;
    return record->start + (uint64_t)MAX(elapsed / record->tick_ns, 0);
}

/* Returns the process's end in ticks. */
static uint64_t find_end(Snapshot *snapshot, struct timespec now)
{
    const Image *image = snapshot->image;
    const ProcessRecord *record = image->process;
    uint64_t end = MAX(MAX(record->start, record->end), running_until(snapshot, now));
    for (size_t index = 0; index < image->records[RECORD_THREAD].count; index++)
        end = MAX(end, ((const ThreadRecord *)image_record(image, RECORD_THREAD, index))->last);
    snapshot->end = image_moment(image, end);
    snapshot->trace_end = record->trace_end
                              ? MIN(image_moment(image, record->trace_end), snapshot->end)
                              : snapshot->end;
    uint64_t still_off = record->off_since ? end - MIN(record->off_since, end) : 0;
    snapshot->off_time = (double)(record->off_ticks + still_off) * snapshot->tick;
    return end;
}

/* A damaged file may have lost threads. Their places stay, so that the others keep their index. */
static uint32_t count_threads(Image *image)
{
    size_t records = image->records[RECORD_THREAD].count;
    uint32_t count = 0;
    for (size_t index = 0; index < records; index++) {
        const ThreadRecord *record = image_record(image, RECORD_THREAD, index);
        if (record->index < 2 * records)
            count = MAX(count, record->index + 1);
    }
    if (count != records)
        image_doubt(image);
    return count;
}

static void describe_threads(Snapshot *snapshot, uint64_t end)
{
    Image *image = snapshot->image;
    uint32_t count = count_threads(image);
    snapshot->threads = image_allocate(image, count, sizeof *snapshot->threads);
    uint64_t *ends = image_allocate(image, count, sizeof *ends);
    snapshot->thread_count = snapshot->threads && ends ? count : 0;
    for (uint32_t index = 0; index < snapshot->thread_count; index++)
        snapshot->threads[index] = (SnapshotThread){.forker = SNAPSHOT_NONE, .starved = -1};
    for (size_t index = 0; index < image->records[RECORD_THREAD].count; index++) {
        const ThreadRecord *record = image_record(image, RECORD_THREAD, index);
        if (record->index >= snapshot->thread_count)
            continue;
        SnapshotThread *thread = &snapshot->threads[record->index];
        thread->number = record->number;
        thread->forker = record->forker < record->index ? record->forker : SNAPSHOT_NONE;
        thread->system_id = record->system_id;
        if (record->starved_ns)
            thread->starved = (double)(record->starved_ns - 1) * NANOSECOND;
        ends[record->index] = paths_settle(snapshot, thread, record, end);
    }
    paths_settle_walks(snapshot, ends);
    free(ends);
}

static uint32_t initial_thread(const Snapshot *snapshot)
{
    for (uint32_t index = 0; index < snapshot->thread_count; index++)
        if (snapshot->threads[index].system_id == snapshot->pid)
            return index;
    return 0;
}

static void position_threads(Snapshot *snapshot)
{
    uint32_t count = snapshot->thread_count;
    SnapshotThread **by_number = image_allocate(snapshot->image, count, sizeof *by_number);
    if (!by_number)
        return;
    uint32_t initial = initial_thread(snapshot);
    for (uint32_t index = count; index-- > 0;) {
        SnapshotThread *thread = &snapshot->threads[index];
        thread->position = SNAPSHOT_NONE;
        if (index == initial)
            by_number[0] = thread;
        else if (thread->forker == initial && thread->number > 0 && thread->number < count)
            by_number[thread->number] = thread;
    }
    uint32_t position = 0;
    for (uint32_t number = 0; number < count; number++)
        if (by_number[number])
            by_number[number]->position = position++;
    for (uint32_t index = 0; index < count; index++)
        if (snapshot->threads[index].position == SNAPSHOT_NONE)
            snapshot->threads[index].position = position++;
    free(by_number);
}

static int compare_extents(const void *left, const void *right)
{
    const TraceExtent *first = left;
    const TraceExtent *second = right;
    if (first->thread != second->thread)
        return first->thread < second->thread ? -1 : 1;
    return (first->offset > second->offset) - (first->offset < second->offset);
}

static void share_out_extents(Snapshot *snapshot)
{
    const List *list = &snapshot->image->extents;
    TraceExtent *extents = list->items;
    if (list->count)
        qsort(extents, list->count, sizeof *extents, compare_extents);
    for (size_t index = 0; index < list->count && extents[index].thread < snapshot->thread_count;
         index++) {
        SnapshotThread *thread = &snapshot->threads[extents[index].thread];
        if (thread->extent_count++ == 0)
            thread->extents = &extents[index];
        thread->trace_bytes += extents[index].size;
    }
}

static void describe_notes(Snapshot *snapshot)
{
    Image *image = snapshot->image;
    size_t count = image->records[RECORD_NOTE].count;
    snapshot->notes = image_allocate(image, count, sizeof *snapshot->notes);
    for (size_t index = 0; snapshot->notes && index < count; index++) {
        const NoteRecord *note = image_record(image, RECORD_NOTE, index);
        if (note->size <= note->record.size - sizeof *note)
            snapshot->notes[snapshot->note_count++] =
                (SnapshotNote){note->note_type, note->size, note->data};
        else
            image->damaged = true;
    }
}

Snapshot *snapshot_read(const char *path, char error[SNAPSHOT_ERROR_SIZE])
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    Image *image = image_read(path, error);
    if (!image)
        return NULL;
    Snapshot *snapshot = calloc(1, sizeof *snapshot);
    if (snapshot) {
        snapshot->image = image;
        snapshot->path = strdup(path);
        describe_process(snapshot);
        describe_threads(snapshot, find_end(snapshot, now));
        position_threads(snapshot);
        share_out_extents(snapshot);
        describe_notes(snapshot);
        paths_build(snapshot);
        snapshot->faults =
            (image->process->faults % FAULT_DAMAGED) | (image->damaged ? FAULT_DAMAGED : 0);
    }
    if (snapshot && snapshot->path && !image->out_of_memory)
        return snapshot;
    snprintf(error, SNAPSHOT_ERROR_SIZE, "%s", strerror(ENOMEM));
    if (!snapshot)
        image_free(image);
    snapshot_free(snapshot);
    return NULL;
}

void snapshot_free(Snapshot *snapshot)
{
    if (!snapshot)
        return;
    for (uint32_t index = 0; index < snapshot->thread_count; index++) {
        free(snapshot->threads[index].nodes);
        free(snapshot->threads[index].traced_nodes);
    }
    free(snapshot->threads);
    free(snapshot->regions);
    free(snapshot->notes);
    free(snapshot->arguments);
    free(snapshot->path);
    image_free(snapshot->image);
    free(snapshot);
}
