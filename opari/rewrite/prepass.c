#include "opari/rewrite/prepass.h"
COutline *prepass_read(const COutlineInput *input, char **flags G_GNUC_UNUSED,
                       Diagnostics *diagnostics)
{
    return c_outline_read(input, diagnostics);
}
void prepass_settle(COutline *outline)
{
    for (guint i = 0;
         outline->may_use_macros && outline->conditionals->len && i < outline->constructs->len;
         i++) {
        Construct *c = outline->constructs->pdata[i];
        if (offsets_up_to(outline->conditionals, c->body.end) >
            offsets_up_to(outline->conditionals, c->span.start))
            c->unsettled = "a conditional crosses it";
    }
}
void prepass_restore_lines(const COutline *outline G_GNUC_UNUSED, GArray *edits G_GNUC_UNUSED)
{
}
