/* Tasks, and waiting for them, on traces with exact times. */
#include "testsuite/unit/analysis_case.h"

static void counts_tasks_in_a_barrier_as_work(void)
{
    g_auto(Case) test = case_of_script(
        TEAM_OF_TWO "0: 1 task_create_begin T a; 2 task_create_end T; 2 task_create_begin T b\n"
                    "0: 3 task_create_end T; 3 parallel_end P; 4 task_begin T b; 54 task_end T\n"
                    "1: 3 parallel_end P; 4 task_begin T a; 44 task_end T\n"
                    "0: 55 parallel_join P t\n");
    EXPECT_TOTAL(test, PROPERTY_PARALLEL_COMPUTATION, 1 + 3 + 50 + 40);
    EXPECT_TOTAL(test, PROPERTY_TASK_OVERHEAD, 2 + 2);
    EXPECT_TOTAL(test, PROPERTY_FORK_JOIN, 2);
    const Finding *finding = case_finding(&test, PROPERTY_WAIT_AT_IMPLICIT_BARRIER, 10);
    EXPECT_MS(finding->time, 10);
    CU_ASSERT(finding->cause.thread == 0 && finding->cause.region->kind == KIND_TASK);
}

static void waits_for_a_task_until_it_is_created(void)
{
    g_auto(Case) test = case_of_script(
        TEAM_OF_TWO "0: 30 task_create_begin T a; 31 task_create_end T; 40 parallel_end P\n"
                    "1: 5 parallel_end P; 33 task_begin T a; 45 task_end T\n"
                    "0: 46 parallel_join P t\n");
    EXPECT_MS(case_time_on(&test, PROPERTY_WAIT_AT_BARRIER, 1), 25);
    EXPECT_MS(case_time_on(&test, PROPERTY_TASK_OVERHEAD, 1), 3);
    EXPECT_WORDS(analysis_finding(test.analysis, 0)->headline, "to be created");
    g_autofree char *path = case_critical_path(&test);
    EXPECT_WORDS(path, "0:0-30 1:30-45 0:45-46");
}

static void finds_the_wait_at_a_taskwait(void)
{
    g_auto(Case) test = case_of_script(
        TEAM_OF_TWO "0: 1 task_create_begin T a; 1 task_create_end T; 1 task_create_begin T b\n"
                    "0: 1 task_create_end T; 2 taskwait_enter W; 3 task_begin T b; 13 task_end T\n"
                    "0: 52 taskwait_exit W; 53 parallel_end P; 54 parallel_join P t\n"
                    "1: 2 parallel_end P; 2 task_begin T a; 50 task_end T\n");
    const Finding *finding = case_finding(&test, PROPERTY_WAIT_FOR_CHILD_TASKS, 60);
    CU_ASSERT(finding->property == PROPERTY_WAIT_AT_TASKWAIT);
    EXPECT_MS(finding->time, 37);
    CU_ASSERT(finding->cause.thread == 1 && finding->cause.region->first_line == 55);
    EXPECT_MS(case_time_on(&test, PROPERTY_TASK_OVERHEAD, 0), 1 + 2);
}

static void finds_the_wait_at_a_taskgroup(void)
{
    g_auto(Case) test = case_of_script(
        TEAM_OF_TWO "0: 1 taskgroup_enter G; 2 task_create_begin T a; 2 task_create_end T\n"
                    "0: 10 taskgroup_wait G; 41 taskgroup_exit G; 42 parallel_end P\n"
                    "1: 3 parallel_end P; 3 task_begin T a; 40 task_end T\n"
                    "0: 43 parallel_join P t\n");
    EXPECT_MS(case_finding(&test, PROPERTY_WAIT_AT_TASKGROUP, 52)->time, 30);
}

static void waits_for_a_dependence(void)
{
    g_auto(Case) test = case_of_script(
        TEAM_OF_TWO "region D task a.c:58-59 clauses='depend(inout: x)'\n"
                    "0: 1 task_create_begin D a; 1 task_create_end D; 1 task_create_begin D b\n"
                    "0: 1 task_create_end D; 2 parallel_end P; 2 task_begin D a; 30 task_end D\n"
                    "1: 2 parallel_end P; 31 task_begin D b; 60 task_end D\n"
                    "0: 61 parallel_join P t\n");
    EXPECT_MS(case_time_on(&test, PROPERTY_WAIT_AT_BARRIER, 1), 28);
    EXPECT_MS(case_time_on(&test, PROPERTY_WAIT_AT_BARRIER, 0), 30);
    EXPECT_WORDS(analysis_finding(test.analysis, 0)->advice, "dependences");
}

static void follows_an_untied_task_to_another_thread(void)
{
    g_auto(Case) test = case_of_script(
        TEAM_OF_TWO "region V task a.c:58-64 flags=untied\n"
                    "0: 1 task_create_begin V a; 1 task_create_end V; 2 parallel_end P\n"
                    "0: 2 task_begin V a; 20 task_suspend V s\n"
                    "1: 19 parallel_end P; 21 task_resume V s; 50 task_end V\n"
                    "0: 51 parallel_join P t\n");
    EXPECT_TOTAL(test, PROPERTY_TIME, 102);
    EXPECT_TOTAL(test, PROPERTY_PARALLEL_COMPUTATION, 2 + 18 + 19 + 29);
    EXPECT_MS(case_time_on(&test, PROPERTY_WAIT_AT_BARRIER, 0), 30);
}

static void counts_a_taskloops_iterations_as_work(void)
{
    g_auto(Case) test = case_of_script(
        TEAM_OF_TWO "region L taskloop a.c:80-82\nregion I taskloop_body a.c:80-82\n"
                    "0: 10 taskloop_enter L k; 11 taskloop_begin I k; 20 taskloop_end I\n"
                    "0: 41 taskloop_exit L; 42 parallel_end P; 43 parallel_join P t\n"
                    "1: 5 parallel_end P; 12 taskloop_begin I k; 40 taskloop_end I\n");
    EXPECT_TOTAL(test, PROPERTY_PARALLEL_COMPUTATION, 10 + 9 + 1 + 5 + 28);
    EXPECT_MS(case_finding(&test, PROPERTY_WAIT_AT_TASKGROUP, 80)->time, 20);
}

static void calls_time_beside_an_unseen_taskloop_unknown(void)
{
    g_auto(Case) test = case_of_script(
        TEAM_OF_TWO "region L taskloop a.c:80-82 flags=tasks_unseen\n"
                    "0: 10 taskloop_enter L k; 40 taskloop_exit L; 45 parallel_end P\n"
                    "1: 4 parallel_end P\n0: 46 parallel_join P t\n");
    EXPECT_MS(case_time_on(&test, PROPERTY_UNKNOWN, 1), 30);
    EXPECT_MS(case_time_on(&test, PROPERTY_WAIT_AT_BARRIER, 1), 6 + 5);
}

static void finds_tasks_that_are_too_small(void)
{
    GString *script = g_string_new(TEAM_OF_TWO "1: 1 parallel_end P\n");
    for (int at = 1; at < 100; at += 10)
        g_string_append_printf(script,
                               "0: %d task_create_begin T k%d; %d task_create_end T\n"
                               "1: %d task_begin T k%d; %d task_end T\n",
                               at, at, at + 10, at + 9, at, at + 10);
    g_string_append(script, "0: 101 parallel_end P; 102 parallel_join P t\n");
    g_auto(Case) test = case_of_script(script->str);
    g_string_free(script, TRUE);
    const Finding *first = analysis_finding(test.analysis, 0);
    CU_ASSERT(first->property == PROPERTY_TASK_OVERHEAD && first->line == 55);
    EXPECT_MS(first->time, 100 + 90);
    EXPECT_WORDS(first->explanation, "19.0 ms each, for 1.00 ms of their own work");
}

UNIT_MAIN(UNIT_TEST(counts_tasks_in_a_barrier_as_work),
          UNIT_TEST(waits_for_a_task_until_it_is_created), UNIT_TEST(finds_the_wait_at_a_taskwait),
          UNIT_TEST(finds_the_wait_at_a_taskgroup), UNIT_TEST(waits_for_a_dependence),
          UNIT_TEST(follows_an_untied_task_to_another_thread),
          UNIT_TEST(counts_a_taskloops_iterations_as_work),
          UNIT_TEST(calls_time_beside_an_unseen_taskloop_unknown),
          UNIT_TEST(finds_tasks_that_are_too_small))
