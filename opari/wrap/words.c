#include "opari/wrap/words.h"

#include <string.h>

Words *words_new(void)
{
    Words *words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, NULL);
    return words;
}

static void add_one(Words *words, const char *word)
{
    g_ptr_array_insert(words, (int)words->len - 1, g_strdup(word));
}

void words_add(Words *words, ...)
{
    va_list more;
    va_start(more, words);
    for (const char *word; (word = va_arg(more, const char *));)
        add_one(words, word);
    va_end(more);
}

void words_add_all(Words *words, char *const *more)
{
    for (; *more; more++)
        add_one(words, *more);
}

char **words_vector(const Words *words)
{
    return (char **)words->pdata;
}

char *words_for_shell(const Words *words)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=/.,:@%";
    GString *line = g_string_new(NULL);
    for (char **word = words_vector(words); *word; word++) {
        gboolean is_plain = **word && !(*word)[strspn(*word, plain)];
        g_autofree char *shown = is_plain ? g_strdup(*word) : g_shell_quote(*word);
        g_string_append_printf(line, "%s%s", line->len ? " " : "", shown);
    }
    return g_string_free(line, FALSE);
}
