// Clang 14 gets a scan right only while its loop is combined with the parallel directive.
// flags: -Wno-maybe-uninitialized -Wno-unknown-warning-option
int main(void)
{
    int prefix[100], running = 0;
#pragma omp parallel for reduction(inscan, + : running)
    for (int i = 0; i < 100; i++) {
        running += i;
#pragma omp scan inclusive(running)
        prefix[i] = running;
    }
    return !(prefix[60] == 1830 && prefix[99] == 4950);
}
