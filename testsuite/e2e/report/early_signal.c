/* Preloaded, this asks a process to end at the moment that it has started a child. */
#include <dlfcn.h>
#include <signal.h>
#include <spawn.h>

int posix_spawnp(pid_t *pid, const char *file, const posix_spawn_file_actions_t *file_actions,
                 const posix_spawnattr_t *attrp, char *const argv[], char *const envp[])
{
    __typeof__(&posix_spawnp) spawn = dlsym(RTLD_NEXT, "posix_spawnp");
    int fault = spawn(pid, file, file_actions, attrp, argv, envp);
    raise(SIGTERM);
    return fault;
}
