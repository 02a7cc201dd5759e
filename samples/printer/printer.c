/* The whole POMP API. Each event prints a line: THREAD EVENT KIND FILE:LINE [NAME] */
#include <errno.h>
#include <omp.h>
#include <opari/pomp.h>
#include <stdio.h>
#include <string.h>

typedef const struct pomp_region *Region;

/* One call to printf makes a line, so the lines of different threads do not mix. */
static void show(const char *function, Region region)
{
    int saved_errno = errno;
    const char *event = function + strlen("pomp_");
    if (region) {
        const char *file = pomp_text(region, &region->file), *slash = strrchr(file, '/');
        const char *name = pomp_text(region, &region->name);
        printf("%d %s %s %s:%u%s%s\n", omp_get_thread_num(), event,
               pomp_text(region, &region->kind), slash ? slash + 1 : file, region->first_line,
               *name ? " " : "", name);
    } else {
        printf("%d %s\n", omp_get_thread_num(), event);
    }
    errno = saved_errno;
}

/* clang-format off */
#define UNUSED __attribute__((unused))
#define CONTROL(event) void pomp_##event(void) { show(__func__, NULL); }
#define EVENT(event) void pomp_##event(Region region) { show(__func__, region); }
#define ENTER_EXIT(construct) EVENT(construct##_enter) EVENT(construct##_exit)
#define BEGIN_END(construct) EVENT(construct##_begin) EVENT(construct##_end)

/* A token carries whatever a library wants to pass from one call to another: here, nothing. */
#define GIVES_TOKEN(event) \
    pomp_token pomp_##event(Region region) { show(__func__, region); return 0; }
#define TAKES_TOKEN(event) \
    void pomp_##event(Region region, UNUSED pomp_token token) { show(__func__, region); }

/* A lock function must also call the OpenMP routine that it stands for. */
#define LOCK(event) void pomp_##event(Region site, pomp_lock_routine routine, void *lock) \
    { show(__func__, site); routine(lock); }
#define HINT(event) void pomp_##event(Region site, pomp_hint_routine routine, void *lock, int hint) \
    { show(__func__, site); routine(lock, hint); }
#define TEST(event) int pomp_##event(Region site, pomp_test_routine routine, void *lock) \
    { show(__func__, site); return routine(lock); }

CONTROL(init) CONTROL(finalize) CONTROL(on) CONTROL(off) EVENT(begin) EVENT(end)

void pomp_parallel_begin(Region region, UNUSED pomp_token team, UNUSED int thread_number,
                         UNUSED int team_size) { show(__func__, region); }
GIVES_TOKEN(parallel_fork) EVENT(parallel_end) TAKES_TOKEN(parallel_join)

ENTER_EXIT(for) ENTER_EXIT(sections) BEGIN_END(section) ENTER_EXIT(single) BEGIN_END(single)
ENTER_EXIT(scope) ENTER_EXIT(workshare) EVENT(work_done) BEGIN_END(master) BEGIN_END(masked)
ENTER_EXIT(barrier) ENTER_EXIT(atomic) ENTER_EXIT(flush) EVENT(cancel) ENTER_EXIT(target)
ENTER_EXIT(critical) BEGIN_END(critical) ENTER_EXIT(ordered) BEGIN_END(ordered)

GIVES_TOKEN(task_create_begin) EVENT(task_create_end) TAKES_TOKEN(task_begin) EVENT(task_end)
GIVES_TOKEN(task_suspend) TAKES_TOKEN(task_resume) ENTER_EXIT(taskwait) ENTER_EXIT(taskyield)
GIVES_TOKEN(taskloop_enter) TAKES_TOKEN(taskloop_begin) EVENT(taskloop_end) EVENT(taskloop_exit)
ENTER_EXIT(taskgroup) EVENT(taskgroup_wait)

LOCK(init_lock) HINT(init_lock_with_hint) LOCK(destroy_lock)
LOCK(set_lock) LOCK(unset_lock) TEST(test_lock)
LOCK(init_nest_lock) HINT(init_nest_lock_with_hint) LOCK(destroy_nest_lock)
LOCK(set_nest_lock) LOCK(unset_nest_lock) TEST(test_nest_lock)
