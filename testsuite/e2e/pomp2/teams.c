/* One region is forked at the same time by nested teams, and by threads that OpenMP did not start.
 */
#include <omp.h>
#include <pthread.h>

enum { FORKERS = 3, ROUNDS = 50 };

static void *fork_teams(void *unused)
{
    omp_set_max_active_levels(2);
    for (int round = 0; round < ROUNDS; round++) {
#pragma omp parallel num_threads(2)
        {
#pragma omp parallel num_threads(3)
            {
#pragma omp barrier
            }
        }
    }
    return unused;
}

int main(void)
{
    pthread_t forkers[FORKERS];
    for (int i = 0; i < FORKERS; i++)
        pthread_create(&forkers[i], NULL, fork_teams, NULL);
    for (int i = 0; i < FORKERS; i++)
        pthread_join(forkers[i], NULL);
    return 0;
}
