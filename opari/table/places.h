/* Short names for source files: as few trailing parts of each path as tell it from the others. */
#ifndef OPARI_TABLE_PLACES_H
#define OPARI_TABLE_PLACES_H

#include <glib.h>

typedef struct Places Places;

Places *places_new(void);
void places_free(Places *places);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Places, places_free)

/* Add every file before asking for any. */
void places_add(Places *places, const char *file);

/* "solver.c:88", or "left/solver.c:88" if there is another solver.c; "" for no file. Free it. */
char *places_describe(const Places *places, const char *file, unsigned line);

#endif
