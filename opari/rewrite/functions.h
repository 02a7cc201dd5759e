/* --functions: makes a construct of each function that matters to a call path. */
#ifndef OPARI_REWRITE_FUNCTIONS_H
#define OPARI_REWRITE_FUNCTIONS_H

#include "opari/rewrite/clang_library.h"
#include "opari/rewrite/rewrite.h"

bool functions_wanted(const RewriteOptions *options);

/* Adds to an outline that has been read but not finished. */
void functions_add(COutline *outline, const ClangText *text, const RewriteOptions *options);

#endif
