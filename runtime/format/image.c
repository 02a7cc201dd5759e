/* Walks a process file's chunks. It reads rather than maps, so a shrinking file is no signal. */
#include "runtime/format/image.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const size_t record_sizes[] = {
    [0] = offsetof(Node, messages_sent), /* a tree's root has no type */
    [RECORD_PROCESS] = offsetof(ProcessRecord, step_cost),
    [RECORD_REGION] = sizeof(RegionRecord),
    [RECORD_NOTE] = sizeof(NoteRecord),
    [RECORD_THREAD] = sizeof(ThreadRecord),
    [RECORD_NODE] = offsetof(Node, messages_sent),
    [RECORD_STACK] = sizeof(StackRecord),
    [RECORD_TEAM] = sizeof(Team)};

void *list_append(List *list, size_t item_size)
{
    if (list->count == list->capacity) {
        void *items = reallocarray(list->items, 2 * list->capacity + 8, item_size);
        if (!items)
            return NULL;
        list->items = items;
        list->capacity = 2 * list->capacity + 8;
    }
    return (char *)list->items + list->count++ * item_size;
}

static bool add(Image *image, List *list, const void *item, size_t size)
{
    void *place = list_append(list, size);
    if (place)
        memcpy(place, item, size);
    image->out_of_memory |= !place;
    return place;
}

void *image_allocate(Image *image, size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    image->out_of_memory |= !memory;
    return memory;
}

void image_doubt(Image *image)
{
    image->damaged |= !image->live && !(image->process->faults & FAULT_PROFILE_NO_SPACE);
}

static bool is_chunk(const Chunk *chunk)
{
    return chunk->magic == CHUNK_MAGIC && chunk->version >= 1 &&
           chunk->version <= RUN_FORMAT_VERSION && chunk->size % CHUNK_ALIGNMENT == 0 &&
           chunk->size <= UINT32_MAX && chunk->used >= sizeof *chunk && chunk->used <= chunk->size;
}

static uint64_t size_of(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 ? (uint64_t)status.st_size : 0;
}

/* Returns where the last chunk ends. A trace's size is fixed here, before its nodes are read. */
static uint64_t find_chunks(Image *image, int file, List *record_chunks)
{
    Chunk chunk;
    uint64_t end = 0;
    for (uint64_t offset = 0; pread(file, &chunk, sizeof chunk, (off_t)offset) == sizeof chunk;) {
        if (!is_chunk(&chunk)) {
            image->damaged |= chunk.magic != 0;
            offset += CHUNK_ALIGNMENT;
            continue;
        }
        image->damaged |= offset != end && !image->live;
        uint64_t there = MAX(size_of(file), offset + sizeof chunk) - offset;
        TraceExtent extent = {offset + sizeof chunk, MIN(chunk.used, there) - sizeof chunk,
                              chunk.thread};
        if (chunk.type == CHUNK_TRACE)
            add(image, &image->extents, &extent, sizeof extent);
        else if (chunk.type == CHUNK_RECORDS)
            add(image, record_chunks, &offset, sizeof offset);
        image->damaged |= there < chunk.size;
        end = offset += chunk.size;
    }
    return end;
}

/* Gives a node of any version all its visits in one place, and a start only if it has one. */
static void normalise_node(Node *node)
{
    if (image_has_spot(node))
        node->visits += node->spot.visits;
    else
        node->since = 0;
}

static void list_records(Image *image, Chunk *chunk)
{
    for (uint64_t offset = sizeof *chunk; offset + RECORD_ALIGNMENT <= chunk->used;) {
        Record *record = (Record *)((char *)chunk + offset);
        if (!record->size || record->size % RECORD_ALIGNMENT ||
            record->size > chunk->used - offset) {
            image->damaged = true;
            return;
        }
        bool known = record->type >= RECORD_PROCESS && record->type <= RECORD_TEAM;
        if (known && record->size >= record_sizes[record->type])
            add(image, &image->records[record->type], &record, sizeof record);
        else if (known)
            image->damaged = true;
        offset += record->size;
    }
}

static void read_records(Image *image, int file, uint64_t offset)
{
    Chunk header;
    if (pread(file, &header, sizeof header, (off_t)offset) != sizeof header || !is_chunk(&header))
        return;
    size_t size = MIN(header.used, MAX(size_of(file), offset) - offset);
    size = MAX(size / RECORD_ALIGNMENT, 1) * RECORD_ALIGNMENT;
    Chunk *chunk = aligned_alloc(RECORD_ALIGNMENT, size);
    if (!chunk || !add(image, &image->chunks, &chunk, sizeof chunk)) {
        image->out_of_memory = true;
        free(chunk);
        return;
    }
    ssize_t length = pread(file, chunk, size, (off_t)offset);
    *chunk = header;
    chunk->used = (uint64_t)MAX(length, (ssize_t)sizeof header);
    list_records(image, chunk);
}

static int compare_addresses(const void *left, const void *right)
{
    uint64_t first = (*(Chunk *const *)left)->address;
    uint64_t second = (*(Chunk *const *)right)->address;
    return (first > second) - (first < second);
}

static const char *check_start(int file, char error[SNAPSHOT_ERROR_SIZE])
{
    Chunk first;
    ssize_t length = pread(file, &first, sizeof first, 0);
    if (length < 0)
        return strerror(errno);
    if (length != sizeof first || first.magic != CHUNK_MAGIC)
        return "it is not a process's file, or its start is damaged";
    if (first.version <= RUN_FORMAT_VERSION)
        return NULL;
    snprintf(error, SNAPSHOT_ERROR_SIZE, "it has format version %u, and this Opari reads up to %d",
             first.version, RUN_FORMAT_VERSION);
    return error;
}

static bool is_between(double value, double least, double most)
{
    return value >= least && value <= most;
}

static bool is_sound(const ProcessRecord *process)
{
    const double most = 1e9;
    if (process->text >= sizeof *process &&
        !(is_between(process->step_cost, 0, most) && is_between(process->overlap, 0, most)))
        return false;
    const Costs *costs = &process->costs;
    return is_between(process->tick_ns, 1 / most, most) && is_between(process->budget, 0, most) &&
           is_between(costs->clock, 0, most) && is_between(costs->timed, 0, most) &&
           is_between(costs->inside, 0, most) && is_between(costs->counted, 0, most);
}

/* Returns the reason for a failure, or null. */
static const char *load(Image *image, int file)
{
    List offsets = {0};
    image->live = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    uint64_t end = find_chunks(image, file, &offsets);
    for (size_t index = 0; index < offsets.count; index++)
        read_records(image, file, ((uint64_t *)offsets.items)[index]);
    free(offsets.items);
    if (image->out_of_memory)
        return strerror(ENOMEM);
    for (size_t index = 0; index < image->records[RECORD_NODE].count; index++)
        normalise_node(image_record(image, RECORD_NODE, index));
    if (image->records[RECORD_PROCESS].count)
        image->process = image_record(image, RECORD_PROCESS, 0);
    if (!image->process || !is_sound(image->process))
        return "its description of the process is missing or damaged";
    qsort(image->chunks.items, image->chunks.count, sizeof(Chunk *), compare_addresses);
    /* A process that was killed may have died making its last chunk. */
    if (end < image->process->size && (image->process->end || size_of(file) < image->process->size))
        image_doubt(image);
    return NULL;
}

Image *image_read(const char *path, char error[SNAPSHOT_ERROR_SIZE])
{
    Image *image = calloc(1, sizeof *image);
    int file = image ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    const char *reason = file < 0 ? strerror(errno) : check_start(file, error);
    if (file >= 0 && !reason)
        reason = load(image, file);
    if (file >= 0)
        close(file);
    if (!reason)
        return image;
    if (reason != error)
        snprintf(error, SNAPSHOT_ERROR_SIZE, "%s", reason);
    image_free(image);
    return NULL;
}

void image_free(Image *image)
{
    if (!image)
        return;
    for (size_t index = 0; index < image->chunks.count; index++)
        free(((Chunk **)image->chunks.items)[index]);
    for (int type = 0; type <= RECORD_TEAM; type++)
        free(image->records[type].items);
    free(image->chunks.items);
    free(image->extents.items);
    free(image);
}

static int compare_with_chunk(const void *address, const void *item)
{
    const Chunk *chunk = *(Chunk *const *)item;
    if ((uintptr_t)address < chunk->address)
        return -1;
    return (uintptr_t)address - chunk->address >= chunk->used;
}

void *image_find(const Image *image, const void *address, RecordType type)
{
    Chunk **found = address ? bsearch(address, image->chunks.items, image->chunks.count,
                                      sizeof(Chunk *), compare_with_chunk)
                            : NULL;
    if (!found)
        return NULL;
    uint64_t offset = (uintptr_t)address - (*found)->address;
    uint64_t room = (*found)->used - offset;
    if (!offset || offset % RECORD_ALIGNMENT || room < record_sizes[type])
        return NULL;
    Record *record = (Record *)((char *)*found + offset);
    return record->type == type && record->size >= record_sizes[type] && record->size <= room
               ? record
               : NULL;
}

bool image_strings(const Record *record, uint32_t offset, const char **strings, size_t count)
{
    const char *text = (const char *)record;
    if (offset < record_sizes[record->type] - sizeof(uint32_t))
        return false;
    for (size_t index = 0; index < count; index++) {
        const char *end =
            offset < record->size ? memchr(text + offset, 0, record->size - offset) : NULL;
        if (!end)
            return false;
        strings[index] = text + offset;
        offset = (uint32_t)(end + 1 - text);
    }
    return true;
}
