/* Whether, and for what, a call builds target regions apart from the host's code. */
#ifndef OPARI_WRAP_OFFLOAD_H
#define OPARI_WRAP_OFFLOAD_H

#include "opari/wrap/preprocess.h"

typedef enum {
    OFFLOAD_NONE,
    OFFLOAD_STREAMED, /* GCC reads the text once, and hands code on to the device's compiler */
    OFFLOAD_TO_HOST,  /* Clang reads it again, for a device that is like the host */
    OFFLOAD_TO_OTHER  /* Clang reads it again, with other macros and other headers */
} Offload;

Offload offload_find(const Invocation *invocation, const Preprocessed *source);

#endif
