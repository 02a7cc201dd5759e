#include "opari/base/child.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static const int ending_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
static volatile sig_atomic_t awaited;

/* A terminal's keys reach the child anyway, but its hang-up may come to this process alone. */
static void pass_on(int number, siginfo_t *info, G_GNUC_UNUSED void *context)
{
    if (info->si_code != SI_KERNEL || number == SIGHUP)
        kill(awaited, number);
}

/* A signal waits until the handler knows the child, or it would end this process alone. */
static void hold_signals(sigset_t *usual)
{
    sigset_t held;
    sigemptyset(&held);
    for (size_t index = 0; index < G_N_ELEMENTS(ending_signals); index++)
        sigaddset(&held, ending_signals[index]);
    sigprocmask(SIG_BLOCK, &held, usual);
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, the child's status would be lost */
}

static int await(pid_t child, const sigset_t *usual)
{
    struct sigaction before[G_N_ELEMENTS(ending_signals)];
    const struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};
    awaited = child;
    for (size_t index = 0; index < G_N_ELEMENTS(ending_signals); index++)
        sigaction(ending_signals[index], &action, &before[index]);
    sigprocmask(SIG_SETMASK, usual, NULL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    for (size_t index = 0; index < G_N_ELEMENTS(ending_signals); index++)
        sigaction(ending_signals[index], &before[index], NULL);
    return status;
}

int child_run_program(char **command, char **environment, int *wait_status)
{
    sigset_t usual;
    posix_spawnattr_t attributes;
    hold_signals(&usual);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &usual);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    int fault = posix_spawnp(&child, command[0], NULL, &attributes, command, environment);
    posix_spawnattr_destroy(&attributes);
    if (!fault)
        *wait_status = await(child, &usual);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return fault;
}

int child_run_function(int (*function)(const void *data), const void *data, int *wait_status)
{
    sigset_t usual;
    fflush(NULL);
    hold_signals(&usual);
    pid_t child = fork();
    int fault = child < 0 ? errno : 0;
    if (child > 0)
        *wait_status = await(child, &usual);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    if (child == 0)
        _exit(function(data));
    return fault;
}

int child_exit_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}
