/* The wrapper's temporary files: one private folder, made on first use and removed as a whole. */
#ifndef OPARI_WRAP_SCRATCH_H
#define OPARI_WRAP_SCRATCH_H

#include <glib.h>

/* A path with this file name in a new, empty folder. The process ends if there can be none. */
char *scratch_path(const char *name);

/* Writes such a file, and returns its path. The process ends if it cannot. */
char *scratch_write(const char *name, const GString *text);

void scratch_remove(void);

#endif
