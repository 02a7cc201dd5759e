// The newer worksharing constructs, and reductions that keep a construct's own barrier.
// only: gcc
static void add_later(int *sum, int value)
{
    // expect: task 4
#pragma omp task in_reduction(+ : sum[0:1])
    sum[0] += value;
}

int main(void)
{
    int threads = 0, sum = 0, prefix[8], running = 0, tasks[1] = {0}, i;
#pragma omp parallel
    {
        // expect: scope 2
#pragma omp scope reduction(+ : threads)
        threads++;
        // expect: for 2
#pragma omp for reduction(inscan, + : running)
        for (int k = 0; k < 8; k++) {
            running += k;
#pragma omp scan inclusive(running)
            prefix[k] = running;
        }
        // expect: for 2
#pragma omp for reduction(task, + : tasks)
        for (int k = 1; k <= 4; k++)
            add_later(tasks, k);
    }
    // expect: parallel 2, loop 2
#pragma omp parallel loop default(none) reduction(+ : sum)
    for (i = 0; i < 10; i++)
        sum += i;
    // expect: parallel 2, masked 1, taskloop 1
#pragma omp parallel masked taskloop simd filter(1) reduction(+ : sum)
    for (int k = 0; k < 4; k++)
        sum += k;
    return !(threads == 2 && prefix[7] == 28 && tasks[0] == 10 && sum == 51 && i == 10);
}
