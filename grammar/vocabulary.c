#include "grammar/vocabulary.h"

static void term_free(gpointer data)
{
    Term *term = data;
    g_free(term->name);
    g_strfreev(term->related);
    g_free(term);
}

Vocabulary *vocabulary_new(void)
{
    Vocabulary *vocabulary = g_new(Vocabulary, 1);
    vocabulary->directives = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, term_free);
    vocabulary->clauses = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, term_free);
    return vocabulary;
}

void vocabulary_free(Vocabulary *vocabulary)
{
    g_hash_table_unref(vocabulary->directives);
    g_hash_table_unref(vocabulary->clauses);
    g_free(vocabulary);
}

void vocabulary_add(GHashTable *terms, const char *name, unsigned traits, GStrv related)
{
    Term *term = g_new(Term, 1);
    *term = (Term){g_strdup(name), traits, g_strdupv(related)};
    g_hash_table_replace(terms, term->name, term);
}

bool term_relates_to(const Term *term, const char *leaf)
{
    return g_strv_contains((const char *const *)term->related, leaf);
}

bool term_is(const Term *term, const char *name)
{
    return term && g_str_equal(term->name, name);
}
