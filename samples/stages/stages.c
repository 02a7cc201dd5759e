/*
 * Makes a noisy signal, smooths it and looks for its first peak. Usage: stages [SAMPLES]
 *
 * Each stage is marked by hand as a region, so that the profile covers serial code too.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_SAMPLES = 2000000, HARMONICS = 20, WINDOW = 96 };

static void synthesise(int count, double *signal)
{
#pragma pomp inst begin(synthesise)
    for (int i = 0; i < count; i++)
        for (int harmonic = 1; harmonic <= HARMONICS; harmonic++)
            signal[i] += sin(0.001 * i * harmonic * harmonic) / harmonic;
#pragma pomp inst end(synthesise)
}

static void smooth(int count, const double *signal, double *smoothed)
{
#pragma pomp inst begin(smooth)
#pragma omp parallel for
    for (int i = 0; i < count - WINDOW; i++) {
        double sum = 0;
        for (int offset = 0; offset < WINDOW; offset++)
            sum += signal[i + offset];
        smoothed[i] = sum / WINDOW;
    }
#pragma pomp inst end(smooth)
}

static int find_peak(int count, const double *signal)
{
#pragma pomp inst begin(search)
    for (int i = 1; i < count; i++)
        if (signal[i - 1] > 1 && signal[i] < signal[i - 1]) {
#pragma pomp inst altend(search)
            return i - 1;
        }
#pragma pomp inst end(search)
    return 0;
}

int main(int argc, char **argv)
{
    int count = argc > 1 ? atoi(argv[1]) : DEFAULT_SAMPLES;
    if (count <= WINDOW) {
        fprintf(stderr, "usage: stages [SAMPLES], more than %d\n", WINDOW);
        return 2;
    }
    double *signal = calloc((size_t)count, 2 * sizeof *signal);
    if (!signal) {
        perror("stages");
        return 1;
    }
    double *smoothed = signal + count;
    synthesise(count, signal);
    smooth(count, signal, smoothed);
    int peak = find_peak(count, smoothed);
    printf("first peak at sample %d: %.6f\n", peak, smoothed[peak]);
    free(signal);
    return 0;
}
