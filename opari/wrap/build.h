/*
 * Carries out a call that generates code. The instrumented text is tried first, and nearly always
 * that is all. But the original is the authority: if the compiler has anything to say, the user
 * gets its messages and verdict on the original, and a file whose instrumented text will not
 * compile is left unmeasured, with a warning.
 */
#ifndef OPARI_WRAP_BUILD_H
#define OPARI_WRAP_BUILD_H

#include "opari/rewrite/rewrite.h"
#include "opari/wrap/invocation.h"

/* Returns the exit status. */
int build_run(const Invocation *invocation, const RewriteOptions *options);

#endif
