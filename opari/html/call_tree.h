/* The call tree of a page. Where a run has too many paths, the smallest are merged. */
#ifndef OPARI_HTML_CALL_TREE_H
#define OPARI_HTML_CALL_TREE_H

#include "opari/analyze/analysis.h"
#include "opari/html/listing.h"

typedef struct {
    unsigned *nodes; /* indexed like Run.paths: each one's place in list */
    json_t *list;
    unsigned merged; /* how many paths have no node of their own */
} CallTree;

CallTree call_tree_new(const Run *run, const Analysis *analysis, Listing *listing);
void call_tree_clear(CallTree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallTree, call_tree_clear)

/* The severities as rows of leaf, node, thread and time. */
json_t *call_tree_cells(const CallTree *tree, const GArray *severities);

#endif
