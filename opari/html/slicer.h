/* Cuts a trace into slices, in the analysis's own terms: work, each kind of wait, and overhead. */
#ifndef OPARI_HTML_SLICER_H
#define OPARI_HTML_SLICER_H

#include "opari/html/slices.h"

/* A Wait, packed, since there can be millions. */
typedef struct {
    Span span;
    unsigned leaf : 8;
    unsigned cause : 24; /* one more than the thread's index; 0 if that is unknown */
    unsigned cause_path; /* likewise */
} PackedWait;

/* `waits` has a GArray of PackedWait for each of the run's threads. It sorts them. */
void slicer_cut(Run *run, const GPtrArray *waits, Slices *slices);

#endif
