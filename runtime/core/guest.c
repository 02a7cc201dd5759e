/* Calls the system without the program noticing. */
#include "runtime/core/guest.h"

#include "runtime/core/state.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const int write_signals[] = {SIGPIPE, SIGXFSZ};
enum { WRITE_SIGNALS = sizeof write_signals / sizeof *write_signals };

void guest_begin(Manners *manners)
{
    sigset_t held;
    manners->error = errno;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &manners->cancellation);
    /* A handler that ran now could exit or fork while we hold the lock. */
    sigfillset(&held);
    pthread_sigmask(SIG_BLOCK, &held, &manners->mask);
    sigpending(&manners->pending);
}

static void discard_signal(int number)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    sigtimedwait(&one, NULL, &(struct timespec){0});
}

void guest_end(const Manners *manners)
{
    sigset_t pending;
    sigpending(&pending);
    for (int index = 0; index < WRITE_SIGNALS; index++)
        if (sigismember(&pending, write_signals[index]) &&
            !sigismember(&manners->pending, write_signals[index]))
            discard_signal(write_signals[index]);
    pthread_sigmask(SIG_SETMASK, &manners->mask, NULL);
    pthread_setcancelstate(manners->cancellation, NULL);
    errno = manners->error;
}

void guest_lock(Manners *manners)
{
    guest_begin(manners);
    pthread_mutex_lock(&process->now.lock);
}

void guest_unlock(const Manners *manners)
{
    pthread_mutex_unlock(&process->now.lock);
    guest_end(manners);
}

void guest_note_stderr(void)
{
    struct stat status;
    if (fstat(STDERR_FILENO, &status) == 0) {
        process->stderr_device = status.st_dev;
        process->stderr_inode = status.st_ino;
    }
}

static bool stderr_is_unchanged(void)
{
    struct stat status;
    return fstat(STDERR_FILENO, &status) == 0 && status.st_dev == process->stderr_device &&
           status.st_ino == process->stderr_inode;
}

void guest_say(const char *format, ...)
{
    char line[1024] = "opari: ";
    size_t length = strlen(line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);
    for (; line[length]; length++)
        if ((unsigned char)line[length] < ' ' || line[length] == '\177')
            line[length] = '?';
    line[length++] = '\n';
    if (stderr_is_unchanged() && write(STDERR_FILENO, line, length) < 0)
        return; /* there is nowhere else to say it */
}

void *guest_memory(size_t size)
{
    int error = errno;
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    errno = error;
    return memory == MAP_FAILED ? NULL : memory;
}

size_t guest_read(const char *path, char *text, size_t size)
{
    ssize_t length = 0;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        length = read(file, text, size - 1);
        close(file);
    }
    length = MAX(length, 0);
    text[length] = '\0';
    return (size_t)length;
}
