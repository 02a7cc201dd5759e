/* What `opari scale` says in sentences. */
#ifndef OPARI_COMPARE_SCALING_WORDS_H
#define OPARI_COMPARE_SCALING_WORDS_H

#include "opari/compare/scaling.h"

/* Notes whatever makes the trials a poor basis for a speed-up. */
void scaling_words_add_notes(Scaling *scaling);

/* Notes a machine that is too busy to time anything on. Call it before the first run. */
void scaling_words_note_load(Scaling *scaling);

/* How well the program scales, and what limits it. Free it. */
char *scaling_words_verdict(const Scaling *scaling);

#endif
