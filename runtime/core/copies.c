/*
 * A process can hold several copies of the library, as when two plug-ins each link the archive.
 * Symbols cannot lead one copy to another, so each has an ELF note that points at its state, and
 * all use that of the first to be loaded.
 */
#include "runtime/core/process.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/* A static executable then links without the loader, which it has no use for. */
#pragma weak dlopen

/* Copies of different releases keep apart, as their states differ in layout. */
#define NOTE_NAME "Opari " OPARI_VERSION

static __attribute__((used)) Process own_process __asm__("opari_own_process");

__asm__(".pushsection .note.opari, \"a\", %note\n"
        ".balign 4\n"
        ".long 2f - 1f, 4, 1\n"
        "1: .asciz \"" NOTE_NAME "\"\n"
        "2: .balign 4\n"
        ".long opari_own_process - .\n"
        ".popsection");

/* The program or shared library that this copy is in. */
static struct dl_phdr_info own_object;

static size_t padded(size_t size)
{
    return (size + 3) / 4 * 4;
}

static Process *process_in_notes(char *notes, size_t size)
{
    for (char *next = notes; next + sizeof(ElfW(Nhdr)) <= notes + size;) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)next;
        char *name = next + sizeof *note;
        char *contents = name + padded(note->n_namesz);
        if (note->n_namesz == sizeof NOTE_NAME && memcmp(name, NOTE_NAME, sizeof NOTE_NAME) == 0)
            return (Process *)(contents + *(const int32_t *)contents);
        next = contents + padded(note->n_descsz);
    }
    return NULL;
}

static int search_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    Process **loaded = data;
    for (int index = 0; index < object->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[index];
        if (segment->p_type != PT_NOTE || segment->p_align != 4)
            continue;
        Process *found =
            process_in_notes((char *)(object->dlpi_addr + segment->p_vaddr), segment->p_memsz);
        if (found == &own_process)
            own_object = *object;
        if (found && found->loaded)
            *loaded = found;
    }
    return 0;
}

Process *copies_find_process(void)
{
    Process *loaded = &own_process;
    dl_iterate_phdr(search_object, &loaded);
    return loaded;
}

void copies_stay_loaded(void)
{
    if (dlopen && own_object.dlpi_name && *own_object.dlpi_name)
        dlopen(own_object.dlpi_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

bool copies_object_holds(const struct dl_phdr_info *object, uintptr_t address)
{
    for (int index = 0; index < object->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[index];
        if (segment->p_type == PT_LOAD &&
            address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

bool copies_is_own(uintptr_t address)
{
    return copies_object_holds(&own_object, address);
}
