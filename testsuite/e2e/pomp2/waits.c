/* Thread 1 keeps thread 0 waiting three times, each for 400 ms of a virtual clock. */
#include "../runtime/programs/virtual_clock.h"

#include <omp.h>
#include <semaphore.h>

static sem_t waiting, held;

static void delay_thread_0(void)
{
    if (omp_get_thread_num() == 1) {
        sem_wait(&waiting);
        spend(400000000);
    }
}

int main(void)
{
    sem_init(&waiting, 0, 0);
    sem_init(&held, 0, 0);
#pragma omp parallel for
    for (int i = 0; i < 2; i++)
        delay_thread_0();
#pragma omp parallel
    {
#pragma omp for
        for (int i = 0; i < 2; i++)
            delay_thread_0();
        if (omp_get_thread_num() == 0)
            sem_wait(&held);
#pragma omp critical
        {
            if (omp_get_thread_num() == 1)
                sem_post(&held);
            delay_thread_0();
        }
    }
    return 0;
}

/* The linker's --wrap leads here, once the start of a wait has been recorded. */
static void announce_wait(void)
{
    if (omp_get_thread_num() == 0)
        sem_post(&waiting);
}

void __real_GOMP_barrier(void);
void __wrap_GOMP_barrier(void)
{
    announce_wait();
    __real_GOMP_barrier();
}

void __real_GOMP_critical_start(void);
void __wrap_GOMP_critical_start(void)
{
    announce_wait();
    __real_GOMP_critical_start();
}
