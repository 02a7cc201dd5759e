/* The source lines that a page refers to, and the text around them. */
#ifndef OPARI_HTML_SITES_H
#define OPARI_HTML_SITES_H

#include "opari/read/run.h"

#include <jansson.h>

typedef struct Sites Sites;

Sites *sites_new(const Run *run);
void sites_free(Sites *sites);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sites, sites_free)

/* A line's number among the sites, or -1 for no file. Add the most important lines first. */
int sites_add(Sites *sites, const char *path, unsigned line, unsigned last_line);

typedef struct {
    bool omit;        /* the page is to hold no source */
    const char *root; /* where to look first, by a file's trailing parts; may be NULL */
} SourceOptions;

/* Gives the page's data its `sites` and `files`. */
void sites_export(const Sites *sites, const SourceOptions *options, json_t *page);

#endif
