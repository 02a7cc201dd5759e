#include "opari/base/child.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <sys/wait.h>

static const int ending_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
static volatile sig_atomic_t awaited;

static void pass_on(int number, siginfo_t *info, G_GNUC_UNUSED void *context)
{
    if (info->si_code != SI_KERNEL)
        kill(awaited, number);
}

int child_wait(pid_t child)
{
    struct sigaction before[G_N_ELEMENTS(ending_signals)];
    const struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};
    awaited = child;
    for (size_t index = 0; index < G_N_ELEMENTS(ending_signals); index++)
        sigaction(ending_signals[index], &action, &before[index]);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    for (size_t index = 0; index < G_N_ELEMENTS(ending_signals); index++)
        sigaction(ending_signals[index], &before[index], NULL);
    return status;
}

int child_exit_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}
