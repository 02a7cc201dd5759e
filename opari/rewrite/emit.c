#include "opari/rewrite/emit.h"

#include "opari/rewrite/edits.h"
#include "opari/rewrite/split.h"
#include "opari/rewrite/template.h"

#include <string.h>

typedef struct {
    const Job *job;
    const Decision *decision;
    const Construct *construct;
    GArray *edits;
} Emitter;

static void add_opening(const Emitter *emitter, size_t offset, EditKind kind, char *text)
{
    if (*text)
        edits_add(emitter->edits,
                  (Edit){{offset, offset}, kind, text, emitter->construct->anchor, false});
    else
        g_free(text);
}

/* Text that other flags may part from its directive is compiled only along with that directive. */
static char *tie_to_directive(const Emitter *emitter, char *text)
{
    if (!emitter->construct->straddles || !*text)
        return text;
    g_autofree char *loose = text;
    return g_strdup_printf("#ifdef POMP_OPENED_%u\n%s\n#endif", emitter->construct->index, loose);
}

/* Closing text is added outermost first, like the opening text that it mirrors. */
static void add_closing(const Emitter *emitter, size_t offset, char *text)
{
    const Construct *construct = emitter->construct;
    size_t anchor = span_is_empty(construct->body) ? construct->anchor : offset - 1;
    if (*text)
        edits_add(
            emitter->edits,
            (Edit){
                {offset, offset}, EDIT_GENERATED, tie_to_directive(emitter, text), anchor, true});
    else
        g_free(text);
}

static void add_pair(const Emitter *emitter, const Site *site, size_t offset, Slot opening,
                     Slot closing)
{
    add_opening(emitter, offset, EDIT_GENERATED, template_expand(site, opening, "\n"));
    add_closing(emitter, emitter->construct->body.end, template_expand(site, closing, "\n"));
}

/* An unmeasured inner leaf must still leave its barrier to the region, as it did when combined. */
static char *gained_clauses(const Site *site)
{
    if (!site->rule && (site->facts & FACT_MERGED_BARRIER))
        return g_strdup(" nowait");
    g_autofree char *clauses = template_expand(site, SLOT_CLAUSES, " ");
    return g_strconcat(*clauses ? " " : "", clauses, NULL);
}

static bool is_written_anew(const Decision *decision)
{
    const Construct *construct = decision->construct;
    const Site *site = decision_innermost(decision);
    return construct_has_trait(construct, DIRECTIVE_POMP) || construct->must_be_line ||
           (site && (site->directive || construct->form == FORM_INLINE));
}

static void write_directive(const Emitter *emitter, const Site *site)
{
    const Construct *construct = emitter->construct;
    g_autofree char *clauses = site ? gained_clauses(site) : g_strdup("");
    if (construct_has_trait(construct, DIRECTIVE_POMP))
        return;
    if (is_written_anew(emitter->decision)) {
        g_autofree char *whole = split_whole_directive(construct->directive);
        add_opening(emitter, construct->span.start, EDIT_DIRECTIVE,
                    g_strconcat("#pragma omp ", site && site->directive ? site->directive : whole,
                                clauses, NULL));
    } else {
        add_opening(emitter, construct->clauses_end, EDIT_INLINE, g_steal_pointer(&clauses));
    }
}

/* The site is NULL for a directive that is not measured. */
static void emit_leaf(const Emitter *emitter, const Site *site)
{
    Span span = emitter->construct->span;
    if (site)
        add_pair(emitter, site, span.start, SLOT_BEFORE, SLOT_AFTER);
    if (site && site->expression)
        return;
    if (emitter->decision->suspension && site == decision_innermost(emitter->decision))
        add_pair(emitter, emitter->decision->suspension, span.start, SLOT_BEFORE, SLOT_AFTER);
    write_directive(emitter, site);
    if (site)
        add_pair(emitter, site, is_written_anew(emitter->decision) ? span.start : span.end,
                 SLOT_FIRST, SLOT_LAST);
}

static void emit_body(const Emitter *emitter, const Site *body)
{
    Span iteration = emitter->construct->iteration;
    add_opening(emitter, iteration.start, EDIT_GENERATED,
                tie_to_directive(emitter, template_expand(body, SLOT_FIRST, "\n")));
    add_closing(emitter, iteration.end, template_expand(body, SLOT_LAST, "\n"));
}

/* In source as written, the call may be a macro's argument, where no line marker can go. */
static void emit_call(const Emitter *emitter, const Site *site)
{
    const Source *source = emitter->job->source;
    Span span = emitter->construct->span;
    bool one_line = span.end <= source_line(source, span.start).end;
    edits_add(emitter->edits,
              (Edit){span,
                     one_line && !emitter->job->input->preprocessed ? EDIT_INLINE : EDIT_GENERATED,
                     template_expand(site, SLOT_REPLACE, " "), span.start, false});
}

void emit_decision(const Job *job, const Decision *decision, GArray *edits)
{
    const Construct *construct = decision->construct;
    Emitter emitter = {job, decision, construct, edits};
    const GPtrArray *sites = decision->sites;
    if (construct->form == FORM_CALL) {
        if (sites->len > 0)
            emit_call(&emitter, sites->pdata[0]);
        return;
    }
    if (construct->straddles && (sites->len > 0 || decision->suspension)) {
        add_opening(&emitter, construct->span.start, EDIT_GENERATED,
                    g_strdup_printf("#define POMP_OPENED_%u", construct->index));
        add_closing(&emitter, construct->body.end,
                    g_strdup_printf("#undef POMP_OPENED_%u", construct->index));
    }
    for (guint i = 0; i < MAX(sites->len, 1); i++)
        emit_leaf(&emitter, sites->len > 0 ? sites->pdata[i] : NULL);
    if (is_written_anew(decision))
        edits_add(edits, (Edit){construct->span, EDIT_DIRECTIVE,
                                g_strdup(construct->trailer ? construct->trailer : ""),
                                construct->anchor, false});
    if (decision->body)
        emit_body(&emitter, decision->body);
}

/* A compiler takes the names of the main file and its folder from the first line markers. */
static size_t top_of_text(const Source *source, bool preprocessed)
{
    size_t offset = source->start;
    while (preprocessed && offset + 2 < source->length &&
           strncmp(source->text + offset, "# ", 2) == 0 &&
           g_ascii_isdigit(source->text[offset + 2]))
        offset = source_next_line(source, offset);
    return offset;
}

void emit_file(const Job *job, GArray *edits)
{
    g_autoptr(Site) site = site_new(job, NULL, "file", 0);
    size_t top = top_of_text(job->source, job->input->preprocessed), end = job->source->length;
    Edit prologue = {
        {top, top}, EDIT_GENERATED, template_expand(site, SLOT_BEFORE, "\n"), top, false};
    g_array_prepend_val(edits, prologue);
    if (site_line(site, SLOT_AFTER))
        edits_add(
            edits,
            (Edit){
                {end, end}, EDIT_GENERATED, template_expand(site, SLOT_AFTER, "\n"), end, false});
}
