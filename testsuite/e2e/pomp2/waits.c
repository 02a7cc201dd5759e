/* Thread 1 keeps thread 0 waiting three times, and each time only once thread 0 is about to wait.
 */
#include <omp.h>
#include <semaphore.h>
#include <unistd.h>

static sem_t ready, held;

static void delay_thread_0(void)
{
    if (omp_get_thread_num() == 0) {
        sem_post(&ready);
    } else {
        sem_wait(&ready);
        usleep(400000);
    }
}

int main(void)
{
    sem_init(&ready, 0, 0);
    sem_init(&held, 0, 0);
#pragma omp parallel for
    for (int i = 0; i < 2; i++)
        delay_thread_0();
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < 2; i++)
            delay_thread_0();
        if (omp_get_thread_num() == 0) {
            sem_wait(&held);
            delay_thread_0();
        }
#pragma omp critical
        {
            if (omp_get_thread_num() == 1) {
                sem_post(&held);
                delay_thread_0();
            }
        }
    }
    return 0;
}
