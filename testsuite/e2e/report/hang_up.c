/* Runs a command on a new terminal, hangs up once it has written, and ends with its status. */
#include <pty.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int terminal = 0;
    int status = 0;
    char first = 0;
    signal(SIGHUP, SIG_DFL);
    pid_t child = argc > 1 ? forkpty(&terminal, NULL, NULL, NULL) : -1;
    if (child == 0)
        return execvp(argv[1], argv + 1);
    if (child < 0 || read(terminal, &first, 1) != 1)
        return 1;
    close(terminal);
    waitpid(child, &status, 0);
    return WEXITSTATUS(status);
}
