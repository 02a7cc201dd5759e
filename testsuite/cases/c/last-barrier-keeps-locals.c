// A barrier that ends its region must stay where tasks or other threads use a thread's variables.
#include <omp.h>
#include <unistd.h>

static void count_later(int *counter)
{
    // expect: task 1
#pragma omp task
    {
        usleep(20000);
        *counter += 5;
    }
}

int main(void)
{
    int sum = 0, total = 0, *lent[2];
    // expect: parallel 2
#pragma omp parallel reduction(+ : sum)
    // expect: single 2
#pragma omp single
    count_later(&sum);

    // expect: parallel 2
#pragma omp parallel
    {
        int mine[64] = {omp_get_thread_num() + 1};
        lent[omp_get_thread_num()] = mine;
#pragma omp barrier
        // expect: for 2
#pragma omp for schedule(static)
        for (int i = 0; i < 2; i++)
            if (i == 0) {
                usleep(20000);
                total = lent[0][0] + lent[1][0];
            }
    }
    return !(sum == 5 && total == 3);
}
