/* Makes a long trace, of about 2,000 events a step on two threads. Usage: busy STEPS */
#include <stdlib.h>

enum { ITEMS = 1000 };

static void spin(int turns)
{
    for (volatile int turn = 0; turn < turns; turn++)
        ;
}

int main(int argc, char **argv)
{
    int steps = argc > 1 ? atoi(argv[1]) : 1;
    for (int step = 0; step < steps; step++) {
#pragma omp parallel for schedule(static)
        for (int item = 0; item < ITEMS; item++) {
#pragma pomp inst begin(item)
            spin(item < ITEMS / 2 ? 100 : 10);
#pragma pomp inst end(item)
        }
    }
    return 0;
}
