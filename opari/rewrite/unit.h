/* One text, parsed and planned: the first half of rewriting, and all that `opari list` needs. */
#ifndef OPARI_REWRITE_UNIT_H
#define OPARI_REWRITE_UNIT_H

#include "grammar/c_outline.h"
#include "opari/rewrite/plan.h"

typedef struct {
    Job job;
    Diagnostics diagnostics;
    Source *source;
    RuleSet *rules;
    char *directory;
    COutline *outline;
    GPtrArray *decisions; /* NULL after an error */
} Unit;

/* Messages are appended to the string, which stays the caller's. */
Unit *unit_plan(const RewriteInput *input, const RewriteOptions *options, GString *messages);
void unit_free(Unit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, unit_free)

#endif
