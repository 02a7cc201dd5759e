/*
 * POMP2: the calls that `--api=pomp2` inserts, which Score-P, TAU, EZTrace and Opari's own runtime
 * implement. docs/pomp2.md has their order.
 *
 * A handle starts as a null pointer and belongs to the library. A context is the region's CTC
 * string. The program saves a task's handle where a call hands it out, and gives it back later.
 *
 * These declarations are pasted into instrumented source, so they need no other header. Their types
 * agree with those of OPARI2's headers, which the same source may include.
 */
#ifndef OPARI_POMP2_H
#define OPARI_POMP2_H

#ifdef __cplusplus
extern "C" {
#endif

typedef __INT64_TYPE__ pomp2_task;

void POMP2_Init(void);
void POMP2_Finalize(void);
void POMP2_On(void);
void POMP2_Off(void);

void POMP2_Assign_handle(void **handle, const char *context);
void POMP2_USER_Assign_handle(void **handle, const char *context);

void POMP2_Begin(void **handle, const char *context);
void POMP2_End(void **handle);

void POMP2_Parallel_fork(void **handle, int condition, int threads, pomp2_task *saved,
                         const char *context);
void POMP2_Parallel_begin(void **handle);
void POMP2_Parallel_end(void **handle);
void POMP2_Parallel_join(void **handle, pomp2_task saved);
int POMP2_Lib_get_max_threads(void);

void POMP2_For_enter(void **handle, const char *context);
void POMP2_For_exit(void **handle);
void POMP2_Sections_enter(void **handle, const char *context);
void POMP2_Section_begin(void **handle, const char *context);
void POMP2_Section_end(void **handle);
void POMP2_Sections_exit(void **handle);
void POMP2_Single_enter(void **handle, const char *context);
void POMP2_Single_begin(void **handle);
void POMP2_Single_end(void **handle);
void POMP2_Single_exit(void **handle);
void POMP2_Workshare_enter(void **handle, const char *context);
void POMP2_Workshare_exit(void **handle);

void POMP2_Barrier_enter(void **handle, pomp2_task *saved, const char *context);
void POMP2_Barrier_exit(void **handle, pomp2_task saved);
void POMP2_Implicit_barrier_enter(void **handle, pomp2_task *saved);
void POMP2_Implicit_barrier_exit(void **handle, pomp2_task saved);

void POMP2_Master_begin(void **handle, const char *context);
void POMP2_Master_end(void **handle);
void POMP2_Critical_enter(void **handle, const char *context);
void POMP2_Critical_begin(void **handle);
void POMP2_Critical_end(void **handle);
void POMP2_Critical_exit(void **handle);
void POMP2_Ordered_enter(void **handle, const char *context);
void POMP2_Ordered_begin(void **handle);
void POMP2_Ordered_end(void **handle);
void POMP2_Ordered_exit(void **handle);
void POMP2_Atomic_enter(void **handle, const char *context);
void POMP2_Atomic_exit(void **handle);
void POMP2_Flush_enter(void **handle, const char *context);
void POMP2_Flush_exit(void **handle);

void POMP2_Task_create_begin(void **handle, pomp2_task *created, pomp2_task *saved, int condition,
                             const char *context);
void POMP2_Task_create_end(void **handle, pomp2_task saved);
void POMP2_Task_begin(void **handle, pomp2_task task);
void POMP2_Task_end(void **handle);
void POMP2_Untied_task_create_begin(void **handle, pomp2_task *created, pomp2_task *saved,
                                    int condition, const char *context);
void POMP2_Untied_task_create_end(void **handle, pomp2_task saved);
void POMP2_Untied_task_begin(void **handle, pomp2_task task);
void POMP2_Untied_task_end(void **handle);
void POMP2_Taskwait_begin(void **handle, pomp2_task *saved, const char *context);
void POMP2_Taskwait_end(void **handle, pomp2_task saved);

/* The types of locks are not known before omp.h, so these go by names that cannot clash. */
void opari_POMP2_Init_lock(void *lock) __asm__("POMP2_Init_lock");
void opari_POMP2_Destroy_lock(void *lock) __asm__("POMP2_Destroy_lock");
void opari_POMP2_Set_lock(void *lock) __asm__("POMP2_Set_lock");
void opari_POMP2_Unset_lock(void *lock) __asm__("POMP2_Unset_lock");
int opari_POMP2_Test_lock(void *lock) __asm__("POMP2_Test_lock");
void opari_POMP2_Init_nest_lock(void *lock) __asm__("POMP2_Init_nest_lock");
void opari_POMP2_Destroy_nest_lock(void *lock) __asm__("POMP2_Destroy_nest_lock");
void opari_POMP2_Set_nest_lock(void *lock) __asm__("POMP2_Set_nest_lock");
void opari_POMP2_Unset_nest_lock(void *lock) __asm__("POMP2_Unset_nest_lock");
int opari_POMP2_Test_nest_lock(void *lock) __asm__("POMP2_Test_nest_lock");

/*
 * The rest serves the inserted code; a library defines none of it.
 */

int pomp2_max_threads(void) __asm__("omp_get_max_threads");

struct pomp2_region {
    void *handle;
    const char *context;
};

/* A variable with a cleanup attribute, which makes a closing call on every way out of a block. */
struct pomp2_guard {
    void **handle; /* null once the call has been made */
    void (*close)(void **handle);
    void (*close_wait)(void **handle, pomp2_task saved); /* if there is no close */
    pomp2_task saved;
};

#define POMP2_INLINE static __inline__ __attribute__((__unused__))

POMP2_INLINE void pomp2_close(struct pomp2_guard *guard)
{
    if (guard->handle && guard->close)
        guard->close(guard->handle);
    else if (guard->handle)
        guard->close_wait(guard->handle, guard->saved);
    guard->handle = (void **)0;
}

POMP2_INLINE void pomp2_init_hinted(void (*init)(void *lock), void *lock, long hint)
{
    (void)hint;
    init(lock);
}

#undef POMP2_INLINE

#ifdef __cplusplus
}
#endif

#endif
