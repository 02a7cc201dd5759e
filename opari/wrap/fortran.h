/* Where gfortran differs from the C compilers, for the parts of the wrapper that must know. */
#ifndef OPARI_WRAP_FORTRAN_H
#define OPARI_WRAP_FORTRAN_H

#include "grammar/fortran_dialect.h"
#include "opari/wrap/invocation.h"

bool fortran_is_input(const Argument *argument);
bool fortran_is_compiled(const Invocation *invocation);
FortranDialect fortran_dialect(const Invocation *invocation, const Argument *input);

/* Lets #include find omp_lib.h under -E, as it does when the file is compiled. */
void fortran_add_own_headers(Words *command, const Invocation *invocation);

/* A copy of the text that begins with a line marker, which names the source if it is a new one. */
GString *fortran_name_text(const GString *text, const char *source);

/* Has a copy compiled as if it lay in the source's place. These options come before the user's. */
void fortran_add_copy_options(Words *command, const Argument *input, const char *copy);

/* Raises Fortran 95, which cannot call C, to Fortran 2003. These come after the user's. */
void fortran_allow_c_binding(Words *command, const Invocation *invocation);

#endif
