/* One empty parallel region: all that measuring adds to it is its start and its exit. */
int main(void)
{
#pragma omp parallel
    __asm__ volatile("");
    return 0;
}
