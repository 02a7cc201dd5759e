/* What tasks need to know of worksharing constructs. */
#ifndef OPARI_CORE_WORKSHARING_H
#define OPARI_CORE_WORKSHARING_H

#include "runtime/core/state.h"

/* The construct on top keeps its barrier, and the thread is now seen to have reached it. */
Frame *worksharing_open_kept_barrier(Lane *lane);

#endif
