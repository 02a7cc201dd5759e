/*
 * Regions for calls that bring no descriptor. One is known by its object file and its address in
 * that, which are the same in every process; the tool finds the source line later.
 */
#include "runtime/core/guest.h"
#include "runtime/core/lane.h"
#include "runtime/core/layer.h"
#include "runtime/core/process.h"
#include "runtime/core/store.h"
#include "runtime/core/tree.h"

#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_BUILD_ID = 32 };

typedef struct {
    uintptr_t address; /* in the process, and once found, in the object */
    char object[PATH_MAX];
    char build_id[2 * LONGEST_BUILD_ID + 1];
} Place;

static void read_build_id(Place *place, const unsigned char *notes, size_t size)
{
    for (const unsigned char *next = notes; next + sizeof(ElfW(Nhdr)) <= notes + size;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)next;
        const unsigned char *name = next + sizeof *note;
        const unsigned char *id = name + ((note->n_namesz + 3) & ~3U);
        if (note->n_type == NT_GNU_BUILD_ID && memcmp(name, "GNU", sizeof "GNU") == 0)
            for (size_t index = 0; index < MIN(note->n_descsz, LONGEST_BUILD_ID); index++)
                snprintf(place->build_id + 2 * index, sizeof "ff", "%02x", id[index]);
        next = id + ((note->n_descsz + 3) & ~3U);
    }
}

static int find_place(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    Place *place = data;
    if (!copies_object_holds(object, place->address))
        return 0;
    place->address -= object->dlpi_addr;
    if (!realpath(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe", place->object))
        *place->object = '\0';
    for (int index = 0; index < object->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[index];
        if (segment->p_type == PT_NOTE && segment->p_align == 4)
            read_build_id(place, (const unsigned char *)(object->dlpi_addr + segment->p_vaddr),
                          segment->p_memsz);
    }
    return 1;
}

static __attribute__((noinline)) Region *add_site(Lane *lane, uint64_t key, const char *kind,
                                                  const char *name, const void *return_address)
{
    Place place = {.address = (uintptr_t)return_address};
    Manners manners;
    guest_begin(&manners);
    dl_iterate_phdr(find_place, &place);
    guest_end(&manners);

    struct {
        Record unpublished;
        struct pomp_region region;
    } *site = store_lane_record(lane, sizeof *site);
    if (!site)
        return NULL;
    site->region = (struct pomp_region){
        .version = POMP_DESCRIPTOR_VERSION,
        .id = hash_text(hash_text(hash_number(place.address), place.object), name),
        .kind = kind,
        .name = name,
        .file = place.object,
        .function = "",
        .clauses = place.build_id};
    bool registered = tree_region(&site->region, place.address);
    site->region.file = site->region.clauses = "";
    return registered && table_add(&lane->edges, key, &site->region) ? &site->region : NULL;
}

Region *pomp_layer_site(const char *kind, const char *name, const void *return_address)
{
    Lane *lane = lane_claim();
    if (!lane)
        return NULL;
    /* One address can call several routines, through a pointer. */
    uint64_t key = hash_number(((uintptr_t)return_address << 16) ^ (uintptr_t)name);
    Region *region = table_find(&lane->edges, key);
    if (UNLIKELY(!region))
        region = add_site(lane, key, kind, name, return_address);
    lane_finish(lane);
    return region;
}
