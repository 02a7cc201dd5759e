/*
 * Stommel's model of a wind-driven ocean on the unit square. The stream function psi obeys
 * FRICTION * laplacian(psi) + d(psi)/dx = -sin(pi * y), and is 0 at the coasts. Each rank relaxes a
 * band of rows by Jacobi's method, and swaps the rows at its edges with its neighbours.
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { SWEEPS = 100, SWEEPS_PER_CHECK = 20 };
static const double FRICTION = 0.05;

/* Rows 1 to `rows` are this rank's; rows 0 and rows + 1 are copies, or the coast. */
typedef struct {
    int size, first, rows, south, north;
    double *psi, *next;
} Band;

/* The flaw: bands grow to the north. Try size * rank / ranks. */
static int first_row(int size, int rank, int ranks)
{
    double share = (double)rank / ranks;
    return rank + (int)((size - ranks) * share * share);
}

static double *row(const Band *band, double *grid, int index)
{
    return grid + (size_t)index * (band->size + 2);
}

static void swap_edges(const Band *band)
{
    int width = band->size + 2;
    MPI_Sendrecv(row(band, band->psi, 1), width, MPI_DOUBLE, band->south, 0,
                 row(band, band->psi, band->rows + 1), width, MPI_DOUBLE, band->north, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(row(band, band->psi, band->rows), width, MPI_DOUBLE, band->north, 1,
                 row(band, band->psi, 0), width, MPI_DOUBLE, band->south, 1, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

/* Returns the largest change. */
static double sweep(Band *band)
{
    double step = 1.0 / (band->size + 1), drift = step / (2 * FRICTION), change = 0;
#pragma omp parallel for reduction(max : change)
    for (int y = 1; y <= band->rows; y++) {
        double wind = step * step / FRICTION * sin(M_PI * (band->first + y) * step);
        const double *here = row(band, band->psi, y);
        const double *south = row(band, band->psi, y - 1), *north = row(band, band->psi, y + 1);
        double *next = row(band, band->next, y);
        for (int x = 1; x <= band->size; x++) {
            next[x] = ((1 + drift) * here[x + 1] + (1 - drift) * here[x - 1] + south[x] + north[x] +
                       wind) /
                      4;
            change = fabs(next[x] - here[x]) > change ? fabs(next[x] - here[x]) : change;
        }
    }
    double *old = band->psi;
    band->psi = band->next;
    band->next = old;
    return change;
}

int main(int argc, char **argv)
{
    int provided, rank, ranks, size = argc > 1 ? atoi(argv[1]) : 2400;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    Band band = {.size = size,
                 .first = first_row(size, rank, ranks),
                 .rows = first_row(size, rank + 1, ranks) - first_row(size, rank, ranks),
                 .south = rank > 0 ? rank - 1 : MPI_PROC_NULL,
                 .north = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL};
    band.psi = calloc((size_t)(band.rows + 2) * (size + 2), sizeof(double));
    band.next = calloc((size_t)(band.rows + 2) * (size + 2), sizeof(double));
    if (size < ranks || !band.psi || !band.next) {
        fprintf(stderr, "stommel: the size must give each rank a row, and fit in memory\n");
        MPI_Abort(MPI_COMM_WORLD, 2);
    }

    double change = 0;
    for (int count = 1; count <= SWEEPS; count++) {
        swap_edges(&band);
        change = sweep(&band);
        if (count % SWEEPS_PER_CHECK == 0)
            MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("largest change in sweep %d: %.6e\n", SWEEPS, change);
    free(band.psi);
    free(band.next);
    return MPI_Finalize();
}
