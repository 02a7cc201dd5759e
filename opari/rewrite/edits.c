#include "opari/rewrite/edits.h"

#include <string.h>

/* Keeping columns beyond this would make many edits on one long line cost quadratic space. */
enum { MAX_INDENT = 256 };

typedef struct {
    GString *out;
    const Source *source;
    MarkerStyle style;
    const char *newline;
    size_t copied;      /* the source before this offset has been dealt with */
    bool interrupted;   /* lines have been inserted since source was last copied */
    unsigned next_line; /* the number that the compiler gives the next line; 0 if not known */
    bool file_named;
} Writer;

static void edit_clear(gpointer edit)
{
    g_free(((Edit *)edit)->text);
}

GArray *edits_new(void)
{
    GArray *edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    g_array_set_clear_func(edits, edit_clear);
    return edits;
}

void edits_add(GArray *edits, Edit edit)
{
    g_array_append_val(edits, edit);
}

void edits_append_escaped(GString *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        bool ends_trigraph = *at == '?' && at > text && at[-1] == '?';
        if (*at == '"' || *at == '\\' || ends_trigraph)
            g_string_append_c(g_string_append_c(out, '\\'), *at);
        else if (g_ascii_isprint(*at))
            g_string_append_c(out, *at);
        else
            g_string_append_printf(out, "\\%03o", (unsigned char)*at);
    }
}

static void write_marker(Writer *writer, Position position, bool generated)
{
    bool preprocessed = writer->style == MARKERS_PREPROCESSED;
    bool needs_file = preprocessed || !writer->file_named || writer->source->line_markers->len > 1;
    if (!needs_file && writer->next_line == position.line)
        return;
    g_string_append_printf(writer->out, preprocessed ? "# %u" : "#line %u", position.line);
    if (needs_file) {
        edits_append_escaped(g_string_append(writer->out, " \""), position.file);
        g_string_append_c(writer->out, '"');
    }
    if (preprocessed && (generated || position.system_header))
        g_string_append(writer->out, " 3");
    g_string_append(writer->out, writer->newline);
    writer->next_line = position.line;
    writer->file_named = true;
}

static size_t indent_end(const Source *source, Span line)
{
    while (line.start < line.end && strchr(" \t", source->text[line.start]))
        line.start++;
    return line.start;
}

/* Blanks as wide as the start of the source line, up to offset. */
static void write_indent(Writer *writer, size_t offset)
{
    Span line = source_line(writer->source, offset);
    for (size_t i = line.start; i < offset && offset - line.start <= MAX_INDENT; i++)
        g_string_append_c(writer->out, writer->source->text[i] == '\t' ? '\t' : ' ');
}

/* Takes up the source again, in its own line and column. The last newline stands in for its own. */
static void resume(Writer *writer, size_t limit)
{
    const Source *source = writer->source;
    size_t next = source_next_line(source, writer->copied);
    if (source_line(source, writer->copied).end == writer->copied && next <= limit)
        writer->copied = next;
    if (writer->copied == limit)
        return;
    write_marker(writer, source_position(source, writer->copied), false);
    write_indent(writer, writer->copied);
    writer->interrupted = false;
}

static void copy_up_to(Writer *writer, size_t offset)
{
    if (writer->interrupted && offset > writer->copied)
        resume(writer, offset);
    if (offset <= writer->copied)
        return;
    g_string_append_len(writer->out, writer->source->text + writer->copied,
                        (gssize)(offset - writer->copied));
    writer->copied = offset;
}

/* An indent is left for the source's line to take up again. */
static void interrupt_at(Writer *writer, size_t offset)
{
    Span line = source_line(writer->source, offset);
    bool only_indent = offset - line.start <= MAX_INDENT &&
                       indent_end(writer->source, (Span){line.start, offset}) == offset;
    bool continues = line.start >= 3 && memchr(writer->source->text + line.start - 3, '\\', 2);
    copy_up_to(writer, only_indent && !continues ? line.start : offset);
    if (!writer->interrupted) {
        bool starts_line = writer->copied == line.start && !continues;
        g_string_append(writer->out, starts_line ? "" : writer->newline);
        writer->next_line = source_position(writer->source, offset).line + !starts_line;
    }
    writer->interrupted = true;
}

/* A directive is often at the margin, so the code below it shows how deep it lies. */
static size_t code_start(const Source *source, size_t offset)
{
    Span line = source_line(source, offset);
    size_t start = indent_end(source, (Span){line.start, MIN(line.end, line.start + MAX_INDENT)});
    if (start == line.start && start < line.end && source->text[start] == '#')
        return indent_end(source, source_line(source, source_next_line(source, offset)));
    return start;
}

static void write_line(Writer *writer, const Edit *edit, const char *line, size_t length)
{
    bool is_code = *line != '#' || g_str_has_prefix(line, "#pragma");
    if (is_code)
        write_marker(writer, source_position(writer->source, edit->anchor),
                     edit->kind == EDIT_GENERATED);
    if (*line != '#' && writer->style == MARKERS_LINE)
        write_indent(writer, code_start(writer->source, edit->anchor));
    g_string_append(g_string_append_len(writer->out, line, (gssize)length), writer->newline);
    /* A conditional may hide a marker from the compiler. */
    writer->next_line = is_code ? writer->next_line + 1 : 0;
}

static void write_edit(Writer *writer, const Edit *edit)
{
    if (edit->kind == EDIT_INLINE) {
        copy_up_to(writer, edit->replaced.start);
        if (writer->interrupted)
            resume(writer, G_MAXSIZE);
        g_string_append(writer->out, edit->text);
    } else {
        interrupt_at(writer, edit->replaced.start);
        if (!*edit->text)
            writer->next_line = 0;
        for (const char *line = edit->text; *line;) {
            size_t length = strcspn(line, "\n");
            write_line(writer, edit, line, length);
            line += length + (line[length] == '\n');
        }
    }
    writer->copied = MAX(writer->copied, edit->replaced.end);
}

static int compare_edits(gconstpointer a, gconstpointer b)
{
    const Edit *left = *(const Edit *const *)a, *right = *(const Edit *const *)b;
    if (left->replaced.start != right->replaced.start)
        return left->replaced.start < right->replaced.start ? -1 : 1;
    if (left->closes != right->closes)
        return left->closes ? -1 : 1;
    return (left < right) != left->closes ? -1 : 1;
}

GString *edits_apply(const GArray *edits, const Source *source, MarkerStyle style)
{
    g_autoptr(GPtrArray) ordered = g_ptr_array_sized_new(edits->len);
    for (guint i = 0; i < edits->len; i++)
        g_ptr_array_add(ordered, &g_array_index(edits, Edit, i));
    g_ptr_array_sort(ordered, compare_edits);
    Writer writer = {.out = g_string_sized_new(source->length + 256 * (size_t)edits->len),
                     .source = source,
                     .style = style,
                     .newline = source_line_ending(source)};
    for (guint i = 0; i < ordered->len; i++)
        write_edit(&writer, ordered->pdata[i]);
    copy_up_to(&writer, source->length);
    return writer.out;
}
