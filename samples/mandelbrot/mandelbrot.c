/*
 * Estimates the area of the Mandelbrot set from its upper half. Usage: mandelbrot [ROWS]
 *
 * Rows near the real axis cost far more than those at the top.
 */
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_ROWS = 700, MOST_ROWS = 100000, ITERATIONS = 1200 };

static const double left = -2, height = 1.25; /* the picture is twice as wide as it is high */

static int is_inside(double real, double imaginary)
{
    double x = 0;
    double y = 0;
    for (int i = 0; i < ITERATIONS; i++) {
        double next_x = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next_x;
        if (x * x + y * y > 4)
            return 0;
    }
    return 1;
}

static long count_inside(int rows, double step)
{
    long inside = 0;
#pragma omp parallel for schedule(static) reduction(+ : inside)
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < 2 * rows; column++)
            inside += is_inside(left + (column + 0.5) * step, (row + 0.5) * step);
    return inside;
}

int main(int argc, char **argv)
{
    int rows = argc > 1 ? atoi(argv[1]) : DEFAULT_ROWS;
    if (rows < 1 || rows > MOST_ROWS) {
        fprintf(stderr, "usage: mandelbrot [ROWS], from 1 to %d\n", MOST_ROWS);
        return 2;
    }
    double step = height / rows;
    long inside = count_inside(rows, step);
    printf("%ld points inside: area %.3f\n", inside, 2 * (double)inside * step * step);
    return 0;
}
