/* No preprocessor expands Fortran's INCLUDE lines, so the rewriter does, where it has to. */
#ifndef OPARI_REWRITE_FORTRAN_INCLUDES_H
#define OPARI_REWRITE_FORTRAN_INCLUDES_H

#include "grammar/diagnostics.h"
#include "opari/rewrite/rewrite.h"

/*
 * The input, with each included file that bears on measuring in place of its INCLUDE line, between
 * line markers. A file that is not found is left to the compiler, as all are if there is nothing to
 * measure: no OpenMP, and no wish for procedures.
 */
Source *fortran_includes_expand(const RewriteInput *input, bool wants_units,
                                Diagnostics *diagnostics);

#endif
