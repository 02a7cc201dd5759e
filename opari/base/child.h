/* Sees a child process to its end, so that this one can still clean up or report after it. */
#ifndef OPARI_BASE_CHILD_H
#define OPARI_BASE_CHILD_H

#include <sys/types.h>

/*
 * Returns the child's wait status. Meanwhile a request to end this process goes to the child
 * instead; a terminal's interrupt reaches it anyway.
 */
int child_wait(pid_t child);

/* The exit status that a shell gives for a wait status: 128 plus the number of a fatal signal. */
int child_exit_status(int wait_status);

#endif
