#include "opari/rewrite/fortran_includes.h"

#include "grammar/fortran_declarations.h"
#include "grammar/fortran_text.h"
#include "opari/rewrite/input_file.h"
#include "opari/rewrite/syntax.h"

#include <string.h>

enum { DEEPEST = 100 };

typedef struct {
    const RewriteInput *input;
    FortranDialect dialect;
    Syntax syntax;
    GPtrArray *folders;
    GHashTable *paths; /* by the name in an INCLUDE line */
    Diagnostics *diagnostics;
    unsigned depth;
    unsigned texts_with_openmp;
    bool forbids_implicit_types; /* some text that has been read does */
} Expander;

/* As in gfortran: the main file's folder, whichever file has the line, and then each -I. */
static void add_folders(const Expander *expander, const Source *source)
{
    char **flags = expander->input->compiler_flags;
    bool is_copy = expander->dialect.names_itself;
    g_ptr_array_add(
        expander->folders,
        g_path_get_dirname(is_copy ? source_position(source, source_next_line(source, 0)).file
                                   : source->path));
    for (; flags && *flags; flags++)
        if (g_str_has_prefix(*flags, "-I") && ((*flags)[2] || flags[1]))
            g_ptr_array_add(expander->folders, g_strdup((*flags)[2] ? *flags + 2 : flags[1]));
}

static char *included_name(const char *statement)
{
    const char *quoted = fortran_after(statement, "include");
    if (!quoted || (*quoted != '"' && *quoted != '\'') || *fortran_skip(quoted) ||
        strlen(quoted) < 3)
        return NULL;
    return g_strndup(quoted + 1, strlen(quoted) - 2);
}

static const char *find_included(const Expander *expander, const char *name)
{
    for (guint i = 0; i < expander->folders->len; i++) {
        if (g_hash_table_contains(expander->paths, name))
            break;
        const char *folder = expander->folders->pdata[i];
        g_autofree char *path = g_path_is_absolute(name) || g_str_equal(folder, ".")
                                    ? g_strdup(name)
                                    : g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_hash_table_insert(expander->paths, g_strdup(name), g_steal_pointer(&path));
    }
    return g_hash_table_lookup(expander->paths, name);
}

static void add_marker(GString *out, const Expander *expander, const char *file, unsigned line,
                       const char *flag)
{
    if (out->len > 0 && out->str[out->len - 1] != '\n')
        g_string_append_c(out, '\n');
    g_string_append_printf(out, "# %u \"", line);
    syntax_append_file_name(out, &expander->syntax, file);
    g_string_append_printf(out, "\"%s\n", flag);
}

static void copy(GString *out, const Source *source, size_t start, size_t end)
{
    g_string_append_len(out, source->text + start, (gssize)(end - start));
}

/* In its includer the text will meet the preprocessor, to which these mean something anywhere. */
static void defuse_comments(const Expander *expander, GString *text)
{
    g_autoptr(Source) source = source_new("", text->str, text->len);
    g_autoptr(FortranLines) lines =
        fortran_lines_read(source, source->text, &expander->dialect, expander->input->openmp);
    g_autoptr(GString) comments = g_string_new(text->str);
    for (guint i = 0; i < lines->statements->len; i++)
        for (const char *byte = fortran_text(lines, i); *byte; byte++)
            comments->str[fortran_offset(lines, byte)] = '.';
    for (const char *at = comments->str; (at = strpbrk(at, "/\\")); at++)
        if (*at == '/' ? at[1] == '*' : at[1 + strspn(at + 1, " \t\r")] == '\n')
            text->str[at - comments->str] = '|';
}

static GString *expand(Expander *expander, Source *source);

/* NULL if the file can stay out. */
static GString *read_included(Expander *expander, const char *name, const Source *includer,
                              size_t offset)
{
    const char *path = find_included(expander, name);
    if (!path)
        return NULL;
    if (expander->depth == DEEPEST) {
        diagnose_error(expander->diagnostics, includer, offset,
                       "files include one another more than %d deep", DEEPEST);
        return NULL;
    }
    g_autoptr(GString) text = input_file_read(path, expander->diagnostics);
    if (!text)
        return NULL;
    if (expander->dialect.uses_cpp && !expander->input->preprocessed)
        defuse_comments(expander, text);
    g_autoptr(Source) source = source_new(path, text->str, text->len);
    source_mark_start(source, name);
    expander->depth++;
    GString *expanded = expand(expander, source);
    expander->depth--;
    return expanded;
}

/*
 * The same for the statement at this index. After the !$ sentinel, a file with no OpenMP stays out
 * of the pre-pass's output, which may yet be compiled without.
 */
static GString *read_statement(Expander *expander, const char *name, const Source *source,
                               const FortranLines *lines, guint index)
{
    size_t keyword = fortran_offset(lines, fortran_text(lines, index));
    size_t margin = source_line(source, keyword).start;
    bool is_conditional =
        !expander->input->preprocessed && memchr(source->text + margin, '$', keyword - margin);
    unsigned before = expander->texts_with_openmp;
    g_autoptr(GString) text =
        read_included(expander, name, source, fortran_statement(lines, index)->span.start);
    return is_conditional && expander->texts_with_openmp == before ? NULL : g_steal_pointer(&text);
}

/* An IMPLICIT statement changes what is assumed only if it can undo an IMPLICIT NONE. */
static bool must_be_read(const Expander *expander, const FortranLines *lines)
{
    return fortran_has_openmp(lines) || !fortran_only_declares(lines) ||
           (expander->forbids_implicit_types && fortran_gives_implicit_types(lines));
}

/* Markers give a file the name in its INCLUDE line, as gfortran's messages do. */
static GString *expand(Expander *expander, Source *source)
{
    g_autoptr(FortranLines) lines =
        fortran_lines_read(source, source->text, &expander->dialect, expander->input->openmp);
    if (expander->depth == 0)
        add_folders(expander, source);
    expander->texts_with_openmp += fortran_has_openmp(lines);
    expander->forbids_implicit_types |= fortran_forbids_implicit_types(lines);
    g_autoptr(GString) out = g_string_new(NULL);
    size_t copied = source->start;
    for (guint i = 0; i < lines->statements->len && !expander->diagnostics->errors; i++) {
        Span span = fortran_statement(lines, i)->span;
        g_autofree char *name = span.start >= copied ? included_name(fortran_text(lines, i)) : NULL;
        g_autoptr(GString) text = name ? read_statement(expander, name, source, lines, i) : NULL;
        if (!text)
            continue;
        Position end = source_position(source, span.end);
        copy(out, source, copied, span.start);
        add_marker(out, expander, name, 1, " 1");
        g_string_append_len(out, text->str, (gssize)text->len);
        add_marker(out, expander, end.marked_file, end.line + 1, " 2");
        copied = source_next_line(source, span.end);
        if (out->len > SOURCE_SIZE_LIMIT)
            diagnose_error(expander->diagnostics, source, span.start,
                           "with its included files, the text is larger than 1 GiB");
    }
    if (out->len == 0 && (expander->depth == 0 || !must_be_read(expander, lines)))
        return NULL;
    copy(out, source, copied, source->length);
    return g_steal_pointer(&out);
}

/* A marker that returns from a file must name the one that the compiler knows it was in. */
static Source *adopt(const Expander *expander, GString *text)
{
    const RewriteInput *input = expander->input;
    if (!(input->length > 2 && g_str_has_prefix(input->text, "# "))) {
        g_autoptr(GString) first = g_string_new(NULL);
        add_marker(first, expander, input->path, 1, "");
        g_string_prepend(text, first->str);
    }
    Source *source = source_new(input->path, text->str, text->len);
    source->own_text = g_string_free(text, FALSE);
    source->paths = g_hash_table_ref(expander->paths);
    return source;
}

Source *fortran_includes_expand(const RewriteInput *input, bool wants_units,
                                Diagnostics *diagnostics)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    FortranDialect dialect = fortran_dialect_of(input->path, input->compiler_flags);
    Expander expander = {.input = input,
                         .dialect = dialect,
                         .syntax = syntax_of(input),
                         .folders = folders,
                         .paths = paths,
                         .diagnostics = diagnostics,
                         .forbids_implicit_types = dialect.implicit_none};
    g_autoptr(Source) source = source_new(input->path, input->text, input->length);
    g_autoptr(GString) text = expand(&expander, source);
    return text && (expander.texts_with_openmp > 0 || wants_units)
               ? adopt(&expander, g_steal_pointer(&text))
               : source_new(input->path, input->text, input->length);
}
