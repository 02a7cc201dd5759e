/* No preprocessor expands Fortran's INCLUDE lines, so the rewriter does, where it has to. */
#ifndef OPARI_REWRITE_FORTRAN_INCLUDES_H
#define OPARI_REWRITE_FORTRAN_INCLUDES_H

#include "grammar/diagnostics.h"
#include "opari/rewrite/rewrite.h"

/*
 * The text with each included file that has something to measure in place of its INCLUDE line,
 * between line markers. NULL if there is none. A file that is not found is left to the compiler.
 */
GString *fortran_includes_expand(const RewriteInput *input, Diagnostics *diagnostics);

#endif
