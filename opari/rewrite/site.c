#include "opari/rewrite/site.h"

Site *site_new(const Job *job, const Construct *construct, const char *leaf, unsigned number)
{
    Site *site = g_new(Site, 1);
    *site = (Site){
        .job = job,
        .construct = construct,
        .rule = rule_set_find(job->rules, leaf),
        .leaf = g_strdup(leaf),
        .clauses = g_ptr_array_new(),
        .facts = (job->input->preprocessed ? FACT_PREPROCESSED : 0) |
                 (job->input->language == LANGUAGE_CXX ? FACT_CXX : 0) |
                 (job->syntax.has_blocks ? FACT_BLOCKS : 0),
        .number = number,
    };
    return site;
}

void site_free(gpointer data)
{
    Site *site = data;
    g_free(site->leaf);
    g_ptr_array_unref(site->clauses);
    g_free(site->directive);
    g_free(site->names);
    g_free(site->expression);
    g_free(site);
}

bool site_meets(const Site *site, const RuleLine *line)
{
    for (guint i = 0; i < line->conditions->len; i++) {
        const Condition *condition = &g_array_index(line->conditions, Condition, i);
        bool holds = condition->clause ? clauses_find(site->clauses, condition->clause) != NULL
                                       : (site->facts & condition->fact) != 0;
        if (holds == condition->negated)
            return false;
    }
    return true;
}

const RuleLine *site_line(const Site *site, Slot slot)
{
    for (guint i = 0; site->rule && i < site->rule->slots[slot]->len; i++)
        if (site_meets(site, site->rule->slots[slot]->pdata[i]))
            return site->rule->slots[slot]->pdata[i];
    return NULL;
}
