/* An OMPT tool that counts visits as Opari defines them, and prints "KIND VISITS" lines at exit. */
#include <omp-tools.h>
#include <stdatomic.h>
#include <stdio.h>

enum { PARALLEL, SHARED_WORK, SINGLE, MASTER, TASK, BARRIER, TASKWAIT, TASKGROUP, CRITICAL, KINDS };

/* Clang runs sections as a loop, so the two are counted together. */
static const char *const names[KINDS] = {"parallel", "for|sections", "single",    "master",  "task",
                                         "barrier",  "taskwait",     "taskgroup", "critical"};
static atomic_long visits[KINDS];

#define UNUSED __attribute__((unused))

static void on_implicit_task(ompt_scope_endpoint_t point, UNUSED ompt_data_t *team,
                             UNUSED ompt_data_t *task, UNUSED unsigned size, UNUSED unsigned index,
                             int flags)
{
    visits[PARALLEL] += point == ompt_scope_begin && (flags & ompt_task_implicit);
}

static void on_work(ompt_work_t work, ompt_scope_endpoint_t point, UNUSED ompt_data_t *team,
                    UNUSED ompt_data_t *task, UNUSED uint64_t count, UNUSED const void *code)
{
    int is_single = work == ompt_work_single_executor || work == ompt_work_single_other;
    visits[is_single ? SINGLE : SHARED_WORK] += point == ompt_scope_begin;
}

static void on_masked(ompt_scope_endpoint_t point, UNUSED ompt_data_t *team,
                      UNUSED ompt_data_t *task, UNUSED const void *code)
{
    visits[MASTER] += point == ompt_scope_begin;
}

static void on_task_create(UNUSED ompt_data_t *parent, UNUSED const ompt_frame_t *frame,
                           UNUSED ompt_data_t *task, int flags, UNUSED int has_dependences,
                           UNUSED const void *code)
{
    visits[TASK] += (flags & ompt_task_explicit) != 0;
}

static void on_sync(ompt_sync_region_t kind, ompt_scope_endpoint_t point, UNUSED ompt_data_t *team,
                    UNUSED ompt_data_t *task, UNUSED const void *code)
{
    visits[BARRIER] += point == ompt_scope_begin && kind == ompt_sync_region_barrier_explicit;
    visits[TASKWAIT] += point == ompt_scope_begin && kind == ompt_sync_region_taskwait;
    visits[TASKGROUP] += point == ompt_scope_begin && kind == ompt_sync_region_taskgroup;
}

static void on_acquired(ompt_mutex_t kind, UNUSED ompt_wait_id_t lock, UNUSED const void *code)
{
    visits[CRITICAL] += kind == ompt_mutex_critical;
}

static int initialize(ompt_function_lookup_t lookup, UNUSED int device, UNUSED ompt_data_t *data)
{
    ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
    set(ompt_callback_implicit_task, (ompt_callback_t)on_implicit_task);
    set(ompt_callback_work, (ompt_callback_t)on_work);
    set(ompt_callback_masked, (ompt_callback_t)on_masked);
    set(ompt_callback_task_create, (ompt_callback_t)on_task_create);
    set(ompt_callback_sync_region, (ompt_callback_t)on_sync);
    set(ompt_callback_mutex_acquired, (ompt_callback_t)on_acquired);
    return 1;
}

static void finalize(UNUSED ompt_data_t *data)
{
    for (int kind = 0; kind < KINDS; kind++)
        printf("%s %ld\n", names[kind], visits[kind]);
}

ompt_start_tool_result_t *ompt_start_tool(UNUSED unsigned version, UNUSED const char *runtime)
{
    static ompt_start_tool_result_t tool = {initialize, finalize, {0}};
    return &tool;
}
