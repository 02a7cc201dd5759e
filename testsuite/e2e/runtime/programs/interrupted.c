/*
 * Has a signal handler enter regions at each instruction in turn of a lap through some constructs.
 * The processor's trap flag raises the signals. It prints the number of laps.
 */
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>

enum { TRAP_FLAG = 0x100, WARMING_LAPS = 200000, LAPS_BETWEEN = 50 };

/* Stepping is slow enough to send traced events the long way, and the time is quadratic. */
enum { MOST_INSTRUCTIONS = 900 };

static volatile long instructions_left;
static long laps;

static void step(int number, siginfo_t *information, void *context)
{
    (void)number;
    (void)information;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    /* A system call may block signals, and a trap that is blocked ends the process. */
    const unsigned char *next = (const unsigned char *)registers[REG_RIP];
    if (--instructions_left > 0 && !(next[0] == 0x0f && next[1] == 0x05))
        return;
    instructions_left = 0;
    registers[REG_EFL] &= ~TRAP_FLAG;
#pragma pomp inst begin(handler)
#pragma omp taskwait
#pragma omp flush
#pragma pomp inst end(handler)
}

static __attribute__((noinline)) void set_flags(long on, long off)
{
    __asm__ volatile("pushf; or %0, (%%rsp); and %1, (%%rsp); popf" ::"r"(on), "r"(~off) : "cc");
}

static __attribute__((noinline)) void lap(void)
{
#pragma pomp inst begin(outer)
#pragma omp for
    for (int once = 0; once < 1; once++) {
    }
#pragma omp critical
    {
#pragma omp atomic
        laps++;
    }
#pragma pomp inst end(outer)
}

int main(void)
{
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = step, .sa_flags = SA_SIGINFO}, NULL);
    while (laps < WARMING_LAPS)
        lap();
    for (long instruction = 1; instruction <= MOST_INSTRUCTIONS; instruction++) {
        for (int between = 0; between < LAPS_BETWEEN; between++)
            lap();
        instructions_left = instruction;
        set_flags(TRAP_FLAG, 0);
        lap();
        set_flags(0, TRAP_FLAG);
    }
    printf("%ld\n", laps);
    return 0;
}
