#include "opari/rewrite/unit.h"

#include "opari/rewrite/c_front_end.h"

static bool names_rules(const RuleSet *rules, const char *name)
{
    for (guint i = 0; i < rules->rules->len; i++)
        if (rule_in_group(rules->rules->pdata[i], name))
            return true;
    return rule_set_find(rules, name) != NULL;
}

static bool read_disabled(Unit *unit, GStrv lists)
{
    for (char **list = lists; list && *list; list++) {
        g_auto(GStrv) names = g_strsplit(*list, ",", -1);
        for (char **name = names; *name; name++) {
            if (!*g_strstrip(*name) || !names_rules(unit->rules, *name))
                diagnose_failure(&unit->diagnostics,
                                 "--disable: '%s' is neither a construct nor a group of them",
                                 *name);
            g_hash_table_add(unit->job.disabled, g_strdup(*name));
        }
    }
    return unit->diagnostics.errors == 0;
}

Unit *unit_plan(const RewriteInput *input, const RewriteOptions *options, GString *messages)
{
    Unit *unit = g_new0(Unit, 1);
    unit->diagnostics = (Diagnostics){.text = messages, .warnings_are_errors = options->strict};
    if (input->length > SOURCE_SIZE_LIMIT) {
        diagnose_failure(&unit->diagnostics, "%s is larger than 1 GiB", input->path);
        return unit;
    }
    unit->source = source_new(input->path, input->text, input->length);
    unit->rules = rule_set_load(input->language, options->rules_file, &unit->diagnostics);
    unit->directory = g_get_current_dir();
    unit->job = (Job){.input = input,
                      .rules = unit->rules,
                      .source = unit->source,
                      .syntax = syntax_of(input),
                      .disabled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      .directory = unit->directory,
                      .diagnostics = &unit->diagnostics};
    if (unit->rules && read_disabled(unit, options->disabled))
        unit->outline = c_front_end_read(input, options, unit->source, unit->rules->vocabulary,
                                         &unit->diagnostics);
    if (unit->outline)
        unit->decisions = plan_constructs(&unit->job, unit->outline->constructs);
    if (unit->diagnostics.errors > 0)
        g_clear_pointer(&unit->decisions, g_ptr_array_unref);
    return unit;
}

void unit_free(Unit *unit)
{
    g_clear_pointer(&unit->decisions, g_ptr_array_unref);
    g_clear_pointer(&unit->outline, c_outline_free);
    g_clear_pointer(&unit->job.disabled, g_hash_table_unref);
    g_clear_pointer(&unit->rules, rule_set_free);
    g_clear_pointer(&unit->source, source_free);
    g_free(unit->directory);
    g_free(unit);
}
