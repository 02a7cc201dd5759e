/* This copy's own pomp_begin and pomp_end, whichever library the program has those from. */
#ifndef OPARI_CORE_BLOCKS_H
#define OPARI_CORE_BLOCKS_H

#include "runtime/core/state.h"

void blocks_open(Region *region);
void blocks_close(Region *region);

#endif
