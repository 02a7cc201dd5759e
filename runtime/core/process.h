/* The life of a measured process: loading, its first region, forks, and its end. */
#ifndef OPARI_CORE_PROCESS_H
#define OPARI_CORE_PROCESS_H

#include "runtime/core/state.h"

/* Sets the variable `process`. Normally a constructor has done so, but events can come before. */
void process_load(void);

/* Makes the run's files if need be. Returns false if nothing is measured. Needs the lock held. */
bool process_start_measuring(void);

/* Tells the first lane's trace of pomp_off and pomp_on calls that came before any region. */
void process_log_early_off(Lane *lane);

/* The state of another copy of the library in this process, or else of this one. */
Process *copies_find_process(void);

/* Keeps this copy in memory when a plug-in that holds it is closed. */
void copies_stay_loaded(void);

/* Whether an address is in the same object as this copy. Follows copies_find_process. */
bool copies_is_own(uintptr_t address);

struct dl_phdr_info;
bool copies_object_holds(const struct dl_phdr_info *object, uintptr_t address);

/* Whether every call that a program may skip would have come to this copy. */
bool inlining_is_safe(void);

#endif
