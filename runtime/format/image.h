/* A private copy of a process file's records, in which nothing is trusted until it is checked. */
#ifndef OPARI_FORMAT_IMAGE_H
#define OPARI_FORMAT_IMAGE_H

#include "runtime/format/layout.h"

struct TraceExtent {
    uint64_t offset;
    uint64_t size;
    uint32_t thread;
};

typedef struct {
    void *items;
    size_t count;
    size_t capacity;
} List;

typedef struct Image {
    ProcessRecord *process;
    bool live; /* its process may have changed the file while it was read */
    bool damaged;
    bool out_of_memory;
    List chunks;                   /* of Chunk *, by address */
    List extents;                  /* of TraceExtent, in the file's order */
    List records[RECORD_TEAM + 1]; /* of Record *, by type, in the file's order */
} Image;

/* Returns null, with the reason in error, unless the file has a sound first record. */
Image *image_read(const char *path, char error[SNAPSHOT_ERROR_SIZE]);
void image_free(Image *image);

/* The record of this type at an address of the measured process, or null. */
void *image_find(const Image *image, const void *address, RecordType type);

/* Points strings at the count that follow offset in a record. Returns false if there are fewer. */
bool image_strings(const Record *record, uint32_t offset, const char **strings, size_t count);

/* Notes that one record contradicts another, which is damage unless the file can explain it. */
void image_doubt(Image *image);

/* Like calloc, but notes a failure, and never returns null for a count of 0. */
void *image_allocate(Image *image, size_t count, size_t size);

/* Makes room for one more item at the end of a list. Returns it, or null if memory has run out. */
void *list_append(List *list, size_t item_size);

static inline void *image_record(const Image *image, RecordType type, size_t index)
{
    return ((void **)image->records[type].items)[index];
}

/* The nodes of version 1 end before theirs. */
static inline bool image_has_spot(const Node *node)
{
    return node->record.size >= sizeof *node;
}

/* Ticks since the process's start, as nanoseconds. */
static inline uint64_t image_nanoseconds(const Image *image, uint64_t ticks)
{
    const double latest = 4e18;
    double nanoseconds = (double)(int64_t)ticks * image->process->tick_ns + 0.5;
    return (uint64_t)(int64_t)MAX(0, MIN(nanoseconds, latest));
}

static inline uint64_t image_moment(const Image *image, uint64_t time)
{
    return image_nanoseconds(image, time - image->process->start);
}

#endif
