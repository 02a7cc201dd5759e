/* Heat along a rod. On two threads, each parallel loop lasts about 5 microseconds. */
enum { CELLS = 12000, STEPS = 50000 };

static double rods[2][CELLS];

static void step(const double *from, double *to)
{
#pragma omp parallel for
    for (int cell = 1; cell < CELLS - 1; cell++)
        to[cell] = 0.25 * (from[cell - 1] + from[cell + 1]) + 0.5 * from[cell];
}

int main(void)
{
    for (int cell = 0; cell < CELLS; cell++)
        rods[0][cell] = rods[1][cell] = 1 + cell % 7;
    for (int number = 0; number < STEPS; number++)
        step(rods[number % 2], rods[1 - number % 2]);
    return !(rods[0][CELLS / 2] > 1);
}
