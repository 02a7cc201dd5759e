/* A histogram whose every update is an atomic. */
enum { BINS = 1 << 16, VALUES = 10000000 };

static int bins[BINS];

int main(void)
{
#pragma omp parallel for
    for (unsigned value = 0; value < VALUES; value++) {
        unsigned bin = value * 2654435761U >> 16;
#pragma omp atomic
        bins[bin]++;
    }
    int total = 0;
    for (int bin = 0; bin < BINS; bin++)
        total += bins[bin];
    return total != VALUES;
}
