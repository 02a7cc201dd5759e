// Splitting a combined directive sends each clause to its leaf, also under default(none).
int main(void)
{
    int x = 5, y = 0, step = 0, sum = 0, chunk = 2, n = 3, bins[4] = {0}, i, j, tmp;
    // expect: parallel 2, for 2
#pragma omp parallel for default(none) firstprivate(x) lastprivate(x, y) reduction(+ : sum) \
        shared(chunk) schedule(static, chunk) private(tmp)
    for (i = 0; i < 8; i++) {
        tmp = i;
        sum += tmp;
        if (i == 7)
            y = x += 10;
    }
    int ok = x == 15 && y == 15 && sum == 28;

    // expect: parallel 2, for 2
#pragma omp parallel for default(none) linear(step : 3) shared(n) reduction(+ : bins[0:n])
    for (i = 0; i < 6; i++) {
        bins[i % 3] += step;
        step += 3;
    }
    ok &= step == 18 && bins[0] == 9 && bins[2] == 21;

    // The counters of a simd loop keep their last values, though no clause lists them.
    // expect: parallel 2, for 2
#pragma omp parallel for simd collapse(2) default(none) reduction(+ : sum)
    for (i = 0; i < 3; i++)
        for (j = 0; j < 5; j++)
            sum++;
    ok &= sum == 43 && i == 3 && j == 5;

    // expect: parallel 2, sections 2
#pragma omp parallel sections default(none) lastprivate(y) firstprivate(x, y)
    {
        // expect: section 1
        x--;
        // expect: section 1
#pragma omp section
        if (x > 0)
            y++;
    }
    ok &= y == 16;

    // expect: parallel 2, master 1, taskloop 1
#pragma omp parallel master taskloop default(none) firstprivate(x) reduction(+ : sum) num_tasks(3)
    for (i = 0; i < 6; i++)
        sum += x;
    return !(ok && sum == 43 + 6 * 15);
}
