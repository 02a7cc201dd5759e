/*
 * Draws a histogram of where random walks end. Usage: histogram [WALKS]
 *
 * The bins are shared, so a critical section guards them.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_WALKS = 60000, STEPS = 10000, BINS = 13, BIN_WIDTH = 50, FULL_BAR = 200 };

/* A walk depends only on its number, so the histogram is the same for any number of threads. */
static int bin_of_walk(int number)
{
    uint64_t random = (uint64_t)number * 0x9E3779B97F4A7C15;
    int position = BINS * BIN_WIDTH / 2;
    for (int step = 0; step < STEPS; step++) {
        random = random * 6364136223846793005 + 1442695040888963407;
        position += random >> 63 ? 1 : -1;
    }
    int bin = position / BIN_WIDTH;
    return bin < 0 ? 0 : bin < BINS ? bin : BINS - 1;
}

static void count_walks(int walks, long *bins)
{
#pragma omp parallel for
    for (int walk = 0; walk < walks; walk++) {
#pragma omp critical(bins)
        bins[bin_of_walk(walk)]++;
    }
}

int main(int argc, char **argv)
{
    int walks = argc > 1 ? atoi(argv[1]) : DEFAULT_WALKS;
    if (walks < 1) {
        fputs("usage: histogram [WALKS], at least 1\n", stderr);
        return 2;
    }
    long bins[BINS] = {0};
    count_walks(walks, bins);

    long total = 0;
    for (int bin = 0; bin < BINS; bin++) {
        printf("%5d %8ld ", (bin - BINS / 2) * BIN_WIDTH, bins[bin]);
        for (long mark = 0; mark < bins[bin] * FULL_BAR / walks; mark++)
            putchar('#');
        putchar('\n');
        total += bins[bin];
    }
    return total != walks;
}
