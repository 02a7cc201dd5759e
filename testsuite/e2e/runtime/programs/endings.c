/* Does some work, and then, inside a region, whatever its argument says. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void end(const char *how)
{
    if (strcmp(how, "wait") == 0) {
        puts("waiting");
        fflush(stdout);
        getchar();
    } else if (strcmp(how, "return") != 0) {
        raise(atoi(how));
    }
}

int main(int argc, char **argv)
{
    int count = 0;
#pragma omp parallel for
    for (int index = 0; index < 100000; index++) {
#pragma omp atomic
        count++;
    }
#pragma pomp inst begin(open)
    usleep(20000);
#pragma pomp inst begin(last)
    end(argc > 1 ? argv[1] : "return");
#pragma pomp inst end(last)
#pragma pomp inst end(open)
    return count != 100000;
}
