/*
 * Solves Laplace's equation on a square by Jacobi's method. Usage: jacobi [POINTS_PER_SIDE]
 *
 * The first guess is a sine wave, which each sweep scales by a known factor, so the program can
 * check its own answer.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_SIZE = 900, LARGEST_SIZE = 20000, SWEEPS_PER_POINT = 2 };

static void fill_with_wave(int size, double step, double (*grid)[size])
{
#pragma omp parallel for
    for (int row = 1; row < size - 1; row++)
        for (int column = 1; column < size - 1; column++)
            grid[row][column] = sin(row * step) * sin(column * step);
}

/* Called by every thread of a team. */
static void sweep(int size, double (*restrict from)[size], double (*restrict to)[size])
{
#pragma omp for
    for (int row = 1; row < size - 1; row++)
        for (int column = 1; column < size - 1; column++)
            to[row][column] = 0.25 * (from[row - 1][column] + from[row + 1][column] +
                                      from[row][column - 1] + from[row][column + 1]);
}

static void relax(int size, int sweeps, double (*grid)[size], double (*spare)[size])
{
#pragma omp parallel
    for (int done = 0; done < sweeps; done += 2) {
        sweep(size, grid, spare);
        sweep(size, spare, grid);
    }
}

static double largest_error(int size, double step, double height, double (*grid)[size])
{
    double error = 0;
#pragma omp parallel for reduction(max : error)
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++) {
            double exact = height * sin(row * step) * sin(column * step);
            error = fmax(error, fabs(grid[row][column] - exact));
        }
    return error;
}

int main(int argc, char **argv)
{
    int size = argc > 1 ? atoi(argv[1]) : DEFAULT_SIZE;
    if (size < 3 || size > LARGEST_SIZE) {
        fprintf(stderr, "usage: jacobi [POINTS_PER_SIDE], from 3 to %d\n", LARGEST_SIZE);
        return 2;
    }
    double(*grids)[size][size] = calloc(2, sizeof *grids);
    if (!grids) {
        perror("jacobi");
        return 1;
    }
    int sweeps = SWEEPS_PER_POINT * size;
    double step = acos(-1) / (size - 1);
    double height = pow(cos(step), sweeps);

    fill_with_wave(size, step, grids[0]);
    relax(size, sweeps, grids[0], grids[1]);
    int correct = largest_error(size, step, height, grids[0]) < 1e-9;

    printf("%d x %d points, %d sweeps: centre %.6f, %s\n", size, size, sweeps,
           grids[0][size / 2][size / 2], correct ? "correct" : "WRONG");
    free(grids);
    return !correct;
}
