/* What a guest in someone else's process must mind when it calls the system. */
#ifndef OPARI_CORE_GUEST_H
#define OPARI_CORE_GUEST_H

#include <signal.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int error;
    int cancellation;
    sigset_t mask;
    sigset_t pending;
} Manners;

/*
 * Between these two the thread cannot be cancelled, and a closed pipe or a file size limit is an
 * error rather than a signal. Afterwards errno is as it was.
 */
void guest_begin(Manners *manners);
void guest_end(const Manners *manners);

/* The same, while holding the process's lock. */
void guest_lock(Manners *manners);
void guest_unlock(const Manners *manners);

/* Notes which file standard error is, so that no message lands in one that took its place. */
void guest_note_stderr(void);

/* Prints one line on standard error. Call between guest_begin and guest_end. */
void guest_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed pages, or null. Unlike malloc, this is safe in a signal handler. */
void *guest_memory(size_t size);

/* Reads the start of a file as a string, which is empty on failure. Returns its length. */
size_t guest_read(const char *path, char *text, size_t size);

#endif
