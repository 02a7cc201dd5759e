/* A command line that grows at its end: an array that owns its strings and ends in NULL. */
#ifndef OPARI_WRAP_WORDS_H
#define OPARI_WRAP_WORDS_H

#include <glib.h>

typedef GPtrArray Words;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Words, g_ptr_array_unref)

Words *words_new(void);
void words_add(Words *words, ...) G_GNUC_NULL_TERMINATED;
void words_add_all(Words *words, char *const *more);
char **words_vector(const Words *words);

/* The words as one line that a shell would split in the same way. */
char *words_for_shell(const Words *words);

#endif
