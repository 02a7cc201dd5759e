#include "opari/rewrite/template.h"

#include "opari/rewrite/variables.h"

#include <string.h>

enum { MAX_NAME_LENGTH = 63 };

/* Reads $name or ${name}, and returns what follows it. The name of $$ is "$". */
static const char *read_reference(const char *dollar, char name[MAX_NAME_LENGTH + 1])
{
    bool braced = dollar[1] == '{';
    const char *start = dollar + 1 + braced;
    size_t length = dollar[1] == '$' ? 1 : strspn(start, "abcdefghijklmnopqrstuvwxyz_");
    bool closed = !braced || start[length] == '}';
    g_strlcpy(name, start, closed ? MIN(length, MAX_NAME_LENGTH) + 1 : 1);
    return start + length + (braced && closed);
}

static void append_lines(GString *out, const Site *site, const GPtrArray *lines,
                         const char *separator);

static void append_text(GString *out, const Site *site, const char *text, const char *separator)
{
    for (const char *dollar; (dollar = strchr(text, '$'));) {
        g_string_append_len(out, text, dollar - text);
        char name[MAX_NAME_LENGTH + 1];
        text = read_reference(dollar, name);
        const Rule *definition = g_hash_table_lookup(site->job->rules->definitions, name);
        if (definition)
            append_lines(out, site, definition->slots[SLOT_TEXT], separator);
        else
            variable_find(name)->append(out, site);
    }
    g_string_append(out, text);
}

static void append_lines(GString *out, const Site *site, const GPtrArray *lines,
                         const char *separator)
{
    size_t start = out->len;
    for (guint i = 0; i < lines->len; i++) {
        const RuleLine *line = lines->pdata[i];
        if (!site_meets(site, line))
            continue;
        size_t before = out->len;
        size_t line_start = g_string_append(out, before > start ? separator : "")->len;
        append_text(out, site, line->text, separator);
        while (out->len > line_start && out->str[out->len - 1] == ' ')
            g_string_truncate(out, out->len - 1);
        if (out->len == line_start)
            g_string_truncate(out, before);
    }
}

char *template_expand(const Site *site, Slot slot, const char *separator)
{
    GString *out = g_string_new(NULL);
    if (site->rule)
        append_lines(out, site, site->rule->slots[slot], separator);
    return g_string_free(out, FALSE);
}

char *template_expand_line(const Site *site, const RuleLine *line)
{
    GString *out = g_string_new(NULL);
    if (site_meets(site, line))
        append_text(out, site, line->text, "\n");
    return g_string_free(out, FALSE);
}

bool template_knows(const RuleSet *rules, const char *name)
{
    return variable_find(name) || g_hash_table_contains(rules->definitions, name);
}

/* The descriptor's own slots must not use a variable that is worked out from them. */
static bool is_usable(const RuleSet *rules, const char *name, bool in_descriptor_slot)
{
    const Rule *definition = g_hash_table_lookup(rules->definitions, name);
    if (!definition) {
        const Variable *variable = variable_find(name);
        return variable && !(in_descriptor_slot && variable->uses_slots);
    }
    const GPtrArray *lines = definition->slots[SLOT_TEXT];
    for (guint i = 0; in_descriptor_slot && i < lines->len; i++)
        if (template_find_unknown(rules, ((const RuleLine *)lines->pdata[i])->text, SLOT_KIND))
            return false;
    return true;
}

const char *template_find_unknown(const RuleSet *rules, const char *text, Slot slot)
{
    bool in_descriptor_slot = slot == SLOT_KIND || slot == SLOT_NAME || slot == SLOT_FLAGS;
    for (const char *dollar; (dollar = strchr(text, '$'));) {
        char name[MAX_NAME_LENGTH + 1];
        text = read_reference(dollar, name);
        if (!is_usable(rules, name, in_descriptor_slot))
            return dollar;
    }
    return NULL;
}
