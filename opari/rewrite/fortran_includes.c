#include "opari/rewrite/fortran_includes.h"

#include "grammar/fortran_lines.h"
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
    Diagnostics *diagnostics;
    unsigned depth;
} Expander;

/* As in gfortran: the main file's folder, whichever file has the line, and then each -I. */
static void add_folders(const Expander *expander, const Source *source)
{
    char **flags = expander->input->compiler_flags;
    bool is_copy = flags && g_strv_contains((const char *const *)flags, "-fpreprocessed");
    g_ptr_array_add(
        expander->folders,
        g_path_get_dirname(is_copy ? source_position(source, source_next_line(source, 0)).file
                                   : source->path));
    for (; flags && *flags; flags++)
        if (g_str_has_prefix(*flags, "-I") && ((*flags)[2] || flags[1]))
            g_ptr_array_add(expander->folders, g_strdup((*flags)[2] ? *flags + 2 : flags[1]));
}

static char *find_included(const Expander *expander, const char *statement)
{
    const char *quoted = fortran_after(statement, "include");
    if (!quoted || (*quoted != '"' && *quoted != '\'') || *fortran_skip(quoted) ||
        strlen(quoted) < 3)
        return NULL;
    g_autofree char *name = g_strndup(quoted + 1, strlen(quoted) - 2);
    for (guint i = 0; i < expander->folders->len; i++) {
        const char *folder = expander->folders->pdata[i];
        g_autofree char *path = g_path_is_absolute(name) || g_str_equal(folder, ".")
                                    ? g_strdup(name)
                                    : g_build_filename(folder, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static void add_marker(GString *out, const Expander *expander, Position position, const char *flag)
{
    if (out->len > 0 && out->str[out->len - 1] != '\n')
        g_string_append_c(out, '\n');
    g_string_append_printf(out, "# %u \"", position.line);
    syntax_append_file_name(out, &expander->syntax, position.file);
    g_string_append_printf(out, "\"%s\n", flag);
}

static void copy(GString *out, const Source *source, size_t start, size_t end)
{
    g_string_append_len(out, source->text + start, (gssize)(end - start));
}

static GString *expand(Expander *expander, Source *source);

/* NULL if the file can stay out. */
static GString *read_included(Expander *expander, const char *path, const Source *includer,
                              size_t offset)
{
    if (expander->depth == DEEPEST) {
        diagnose_error(expander->diagnostics, includer, offset,
                       "files include one another more than %d deep", DEEPEST);
        return NULL;
    }
    g_autoptr(GString) text = input_file_read(path, expander->diagnostics);
    if (!text)
        return NULL;
    g_autoptr(Source) source = source_new(path, text->str, text->len);
    expander->depth++;
    GString *expanded = expand(expander, source);
    expander->depth--;
    return expanded;
}

static GString *expand(Expander *expander, Source *source)
{
    g_autoptr(FortranLines) lines =
        fortran_lines_read(source, source->text, &expander->dialect, expander->input->openmp);
    if (expander->depth == 0)
        add_folders(expander, source);
    g_autoptr(GString) out = g_string_new(NULL);
    size_t copied = source->start;
    for (guint i = 0; i < lines->statements->len && !expander->diagnostics->errors; i++) {
        Span span = fortran_statement(lines, i)->span;
        g_autofree char *path = find_included(expander, fortran_text(lines, i));
        g_autoptr(GString) text =
            path && span.start >= copied ? read_included(expander, path, source, span.start) : NULL;
        if (!text)
            continue;
        Position after = source_position(source, span.end);
        after.line++;
        copy(out, source, copied, span.start);
        add_marker(out, expander, (Position){.file = path, .line = 1}, " 1");
        g_string_append_len(out, text->str, (gssize)text->len);
        add_marker(out, expander, after, " 2");
        copied = source_next_line(source, span.end);
        if (out->len > SOURCE_SIZE_LIMIT)
            diagnose_error(expander->diagnostics, source, span.start,
                           "with its included files, the text is larger than 1 GiB");
    }
    if (out->len == 0 && (expander->depth == 0 || !fortran_has_openmp(lines)))
        return NULL;
    copy(out, source, copied, source->length);
    return g_steal_pointer(&out);
}

GString *fortran_includes_expand(const RewriteInput *input, Diagnostics *diagnostics)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    Expander expander = {.input = input,
                         .dialect = fortran_dialect_of(input->path, input->compiler_flags),
                         .syntax = syntax_of(input),
                         .folders = folders,
                         .diagnostics = diagnostics};
    g_autoptr(Source) source = source_new(input->path, input->text, input->length);
    GString *text = expand(&expander, source);
    /* A marker that returns from a file must name the one that the compiler knows it was in. */
    if (text && !(input->length > 2 && g_str_has_prefix(input->text, "# "))) {
        g_autoptr(GString) first = g_string_new(NULL);
        add_marker(first, &expander, (Position){.file = input->path, .line = 1}, "");
        g_string_prepend(text, first->str);
    }
    return text;
}
