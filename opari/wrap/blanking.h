/*
 * Lets a source with POMP directives be compiled as written. Both compilers warn of them as unknown
 * pragmas, and Clang rejects the `omp` spelling outright.
 */
#ifndef OPARI_WRAP_BLANKING_H
#define OPARI_WRAP_BLANKING_H

#include "opari/wrap/translation.h"

/* Sets the unit's blanking and blanked_whole. */
void blanking_prepare(Translation *unit);

#endif
