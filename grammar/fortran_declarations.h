/* Tells the included files that a reader of Fortran need not see. */
#ifndef OPARI_GRAMMAR_FORTRAN_DECLARATIONS_H
#define OPARI_GRAMMAR_FORTRAN_DECLARATIONS_H

#include "grammar/fortran_lines.h"

/* Whether all statements are declarations, and none saves every variable or is an ENTRY. */
bool fortran_only_declares(const FortranLines *lines);

/* Whether there is an IMPLICIT NONE, or another IMPLICIT statement. */
bool fortran_forbids_implicit_types(const FortranLines *lines);
bool fortran_gives_implicit_types(const FortranLines *lines);

#endif
