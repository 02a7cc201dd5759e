/* Analyses a run, and gathers all that its page shows. */
#ifndef OPARI_HTML_RUN_PAGE_H
#define OPARI_HTML_RUN_PAGE_H

#include "opari/html/listing.h"
#include "opari/html/slices.h"

/* RunData of page/types.d.ts. Only the timeline is limited to the window. */
json_t *run_page_data(Run *run, Span window, const SourceOptions *sources);

#endif
