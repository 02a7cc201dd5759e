#include "opari/table/places.h"

#include <string.h>

struct Places {
    GHashTable *files;
    GHashTable *owners; /* a trailing part of a path -> how many of the files end in it */
};

Places *places_new(void)
{
    Places *places = g_new(Places, 1);
    places->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    places->owners = g_hash_table_new(g_str_hash, g_str_equal);
    return places;
}

void places_free(Places *places)
{
    g_hash_table_unref(places->owners);
    g_hash_table_unref(places->files);
    g_free(places);
}

static unsigned count_owners(const Places *places, const char *tail)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(places->owners, tail));
}

void places_add(Places *places, const char *file)
{
    if (g_hash_table_contains(places->files, file))
        return;
    char *copy = g_strdup(file);
    g_hash_table_add(places->files, copy);
    for (char *tail = copy; *tail; tail++)
        if (tail == copy || tail[-1] == '/')
            g_hash_table_insert(places->owners, tail,
                                GUINT_TO_POINTER(count_owners(places, tail) + 1));
}

static const char *shortest_tail(const Places *places, const char *file)
{
    for (const char *tail = file + strlen(file) - 1; tail > file; tail--)
        if (tail[-1] == '/' && count_owners(places, tail) <= 1)
            return tail;
    return file;
}

char *places_describe(const Places *places, const char *file, unsigned line)
{
    if (!*file)
        return g_strdup("");
    const char *tail = shortest_tail(places, file);
    return line ? g_strdup_printf("%s:%u", tail, line) : g_strdup(tail);
}
