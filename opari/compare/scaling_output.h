/* A Scaling as a table, and as a page of curves. */
#ifndef OPARI_COMPARE_SCALING_OUTPUT_H
#define OPARI_COMPARE_SCALING_OUTPUT_H

#include "opari/compare/scaling.h"
#include "opari/table/table.h"

/* Text leaves out the small regions unless `all` is set. */
void scaling_print(const Scaling *scaling, Format format, bool all);

/* An Output's writer, whose data is a Scaling. */
bool scaling_write_page(void *scaling, const char *path, GError **error);

#endif
