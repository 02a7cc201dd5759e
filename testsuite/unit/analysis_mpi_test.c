/* Waits in MPI, their causes and the critical path across ranks, on traces with exact times. */
#include "testsuite/unit/analysis_case.h"

#define JOB(...) case_of_job((const char *const[]){__VA_ARGS__, NULL})

static const char sends_late[] = "0: 60 mpi_begin SEND; 60 mpi_send 1 7 800; 61 end SEND; 70 exit";
static const char receives_early[] =
    "0: 10 mpi_begin RECV; 62 mpi_receive 0 7 800; 62 end RECV; 100 exit";

static void finds_a_late_sender(void)
{
    g_auto(Case) test = JOB(sends_late, receives_early);
    EXPECT_TOTAL(test, PROPERTY_LATE_SENDER_IN_ORDER, 50);
    EXPECT_TOTAL(test, PROPERTY_MPI_OPERATION, 1 + 2);
    EXPECT_TOTAL(test, PROPERTY_TIME, 170);
    const Finding *finding = analysis_finding(test.analysis, 0);
    CU_ASSERT(finding->property == PROPERTY_LATE_SENDER && finding->line == 201);
    CU_ASSERT(finding->cause.known && finding->cause.rank == 0);
    CU_ASSERT(finding->worst.location.rank == 1);
    g_autofree char *path = case_critical_path(&test);
    EXPECT_WORDS(path, "0:0-60 1:60-100");

    CU_ASSERT_FATAL(test.waits->len == 1 && test.analysis->traffic->len == 1);
    CU_ASSERT(g_array_index(test.waits, Wait, 0).cause_path->region->first_line == 200);
    const Traffic *traffic = &g_array_index(test.analysis->traffic, Traffic, 0);
    CU_ASSERT(traffic->sender == 0 && traffic->receiver == 1);
    CU_ASSERT(traffic->messages == 1 && traffic->bytes == 800);
}

/* The receiver's clock is 1000 ms ahead, and runs 1% slow. */
static void corrects_a_skewed_and_drifting_clock(void)
{
    g_auto(Case) test = JOB("0: 2020 mpi_begin SEND; 2020 mpi_send 1 7 8; 2021 end SEND; 3000 exit",
                            "0: 1000 mpi_clock 0; 1100 mpi_begin RECV; 3100 mpi_receive 0 7 8\n"
                            "0: 3100 end RECV; 11000 mpi_clock 10100; 11000 exit");
    EXPECT_TOTAL(test, PROPERTY_LATE_SENDER, 2020 - 101);
}

static void keeps_a_wait_within_its_call_when_clocks_disagree(void)
{
    g_auto(Case) test =
        JOB(sends_late, "0: 10 mpi_begin RECV; 40 mpi_receive 0 7 800; 40 end RECV; 100 exit");
    EXPECT_TOTAL(test, PROPERTY_LATE_SENDER, 30);
    EXPECT_TOTAL(test, PROPERTY_MPI, 31);
}

static void finds_a_late_receiver_but_not_for_a_buffered_send(void)
{
    static const char receives_late[] =
        "0: 50 mpi_begin RECV; 52 mpi_receive 0 7 8; 52 end RECV; 60 exit";
    g_auto(Case) blocked =
        JOB("0: 10 mpi_begin SEND; 10 mpi_send 1 7 8; 51 end SEND; 60 exit", receives_late);
    EXPECT_MS(case_finding(&blocked, PROPERTY_LATE_RECEIVER, 200)->time, 40);
    CU_ASSERT(case_finding(&blocked, PROPERTY_LATE_RECEIVER, 200)->cause.rank == 1);
    EXPECT_TOTAL(blocked, PROPERTY_LATE_SENDER, 0);

    g_auto(Case) buffered =
        JOB("0: 10 mpi_begin SEND; 10 mpi_send 1 7 8; 12 end SEND; 60 exit", receives_late);
    EXPECT_TOTAL(buffered, PROPERTY_LATE_RECEIVER, 0);
}

static void finds_messages_in_the_wrong_order(void)
{
    g_auto(Case) test = JOB("0: 5 mpi_begin RECV; 41 mpi_receive 1 0 8; 41 end RECV\n"
                            "0: 42 mpi_begin RECV; 43 mpi_receive 2 0 8; 43 end RECV",
                            "0: 40 mpi_begin SEND; 40 mpi_send 0 0 8; 41 end SEND",
                            "0: 10 mpi_begin SEND; 10 mpi_send 0 0 8; 11 end SEND");
    EXPECT_TOTAL(test, PROPERTY_WRONG_ORDER, 35);
    EXPECT_TOTAL(test, PROPERTY_LATE_SENDER, 35);
    EXPECT_WORDS(case_finding(&test, PROPERTY_WRONG_ORDER, 201)->advice, "MPI_Waitany");
}

static void charges_a_waitall_its_longest_wait_once(void)
{
    g_auto(Case) test =
        JOB("0: 1 mpi_begin POST; 1 mpi_receive_post request=1; 1 mpi_receive_post request=2\n"
            "0: 1 mpi_send 1 0 8 request=3; 2 end POST; 10 mpi_begin WAIT\n"
            "0: 71 mpi_receive 1 0 8 request=1; 71 mpi_receive 2 0 8 request=2\n"
            "0: 71 mpi_send_done request=3; 71 end WAIT",
            "0: 30 mpi_begin SEND; 30 mpi_send 0 0 8; 31 end SEND\n"
            "0: 70 mpi_begin RECV; 71 mpi_receive 0 0 8; 71 end RECV",
            "0: 50 mpi_begin SEND; 50 mpi_send 0 0 8; 51 end SEND");
    EXPECT_MS(case_finding(&test, PROPERTY_LATE_SENDER_IN_ORDER, 203)->time, 40);
    CU_ASSERT(case_finding(&test, PROPERTY_LATE_SENDER_IN_ORDER, 203)->cause.rank == 2);
    EXPECT_MS(case_finding(&test, PROPERTY_LATE_RECEIVER, 203)->time, 20);
}

/* The second receive is completed first, and one between them is cancelled. */
static void matches_receives_in_the_order_of_their_posting(void)
{
    g_auto(Case) test =
        JOB("0: 20 mpi_begin SEND; 20 mpi_send 1 0 8; 21 end SEND\n"
            "0: 50 mpi_begin SEND; 50 mpi_send 1 0 8; 51 end SEND",
            "0: 1 mpi_begin POST; 1 mpi_receive_post request=1; 1 mpi_receive_post request=2\n"
            "0: 1 mpi_receive_post request=3; 1 mpi_cancelled request=2; 2 end POST\n"
            "0: 10 mpi_begin WAIT; 52 mpi_receive 0 0 8 request=3; 52 end WAIT\n"
            "0: 53 mpi_begin WAIT; 54 mpi_receive 0 0 8 request=1; 54 end WAIT");
    EXPECT_TOTAL(test, PROPERTY_LATE_SENDER, 40);
}

static void charges_the_probe_that_waited(void)
{
    g_auto(Case) test =
        JOB(sends_late, "0: 10 mpi_begin PROBE; 61 mpi_probe 0 7 800; 61 end PROBE\n"
                        "0: 62 mpi_begin RECV; 63 mpi_receive 0 7 800; 63 end RECV");
    EXPECT_MS(case_finding(&test, PROPERTY_LATE_SENDER_IN_ORDER, 204)->time, 50);
    EXPECT_TOTAL(test, PROPERTY_LATE_SENDER, 50);
}

/* Ranks 0, 1 and 2 enter at 10, 40 and 20. */
static Case collective(const char *operation)
{
    static const char form[] = "0: %d mpi_begin ALL; %d mpi_collective %s; 45 end ALL";
    g_autofree char *first = g_strdup_printf(form, 10, 10, operation);
    g_autofree char *second = g_strdup_printf(form, 40, 40, operation);
    g_autofree char *third = g_strdup_printf(form, 20, 20, operation);
    return JOB(first, second, third);
}

static void finds_the_wait_in_each_kind_of_collective(void)
{
    static const struct {
        const char *operation;
        Property leaf;
        int waits[3];
        int cause;
    } kinds[] = {{"barrier", PROPERTY_WAIT_AT_MPI_BARRIER, {30, 0, 20}, 1},
                 {"allreduce", PROPERTY_WAIT_AT_NXN, {30, 0, 20}, 1},
                 {"bcast 2", PROPERTY_LATE_BROADCAST, {10, 0, 0}, 2},
                 {"reduce 2", PROPERTY_EARLY_REDUCE, {0, 0, 20}, 1},
                 {"scan", PROPERTY_EARLY_REDUCE, {0, 0, 20}, 1}};
    for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_auto(Case) test = collective(kinds[i].operation);
        for (unsigned rank = 0; rank < 3; rank++)
            EXPECT_MS(case_time_on(&test, kinds[i].leaf, rank), kinds[i].waits[rank]);
        CU_ASSERT(case_finding(&test, kinds[i].leaf, 205)->cause.rank == kinds[i].cause);
        EXPECT_TOTAL(test, PROPERTY_MPI, 35 + 5 + 25);
    }
}

static void keeps_communicators_apart_and_follows_a_nonblocking_collective(void)
{
    g_auto(Case) test = JOB(
        "0: 0 mpi_communicator 9 0 2; 5 mpi_begin POST; 5 mpi_collective barrier comm=2 request=1\n"
        "0: 6 end POST; 15 mpi_begin WAIT; 31 mpi_collective_done request=1; 31 end WAIT",
        "0: 0 mpi_communicator 8 1; 90 mpi_begin ALL; 90 mpi_collective barrier comm=2; 91 end ALL",
        "0: 0 mpi_communicator 9 0 2; 30 mpi_begin ALL; 30 mpi_collective barrier comm=2\n"
        "0: 31 end ALL");
    EXPECT_MS(case_finding(&test, PROPERTY_WAIT_AT_MPI_BARRIER, 203)->time, 15);
    EXPECT_TOTAL(test, PROPERTY_WAIT_AT_MPI_BARRIER, 15);
}

/* Thread 1 of rank 1 is slow: its master waits for it, and rank 0 for its master. */
static Case hybrid(void)
{
    return JOB(TEAM_OF_TWO "0: 20 parallel_end P\n1: 20 parallel_end P\n0: 20 parallel_join P t\n"
                           "0: 20 mpi_begin ALL; 20 mpi_collective allreduce; 100 end ALL",
               TEAM_OF_TWO "0: 20 parallel_end P\n1: 80 parallel_end P\n0: 80 parallel_join P t\n"
                           "0: 80 mpi_begin ALL; 80 mpi_collective allreduce; 100 end ALL");
}

static void follows_a_delay_from_a_thread_to_another_rank(void)
{
    g_auto(Case) test = hybrid();
    EXPECT_TOTAL(test, PROPERTY_IDLE_IN_MPI, 80 + 20);
    EXPECT_TOTAL(test, PROPERTY_TIME, 400);
    const Finding *nxn = case_finding(&test, PROPERTY_WAIT_AT_NXN, 205);
    EXPECT_MS(nxn->time, 60);
    CU_ASSERT(nxn->cause.rank == 1 && nxn->cause.thread == 1 &&
              nxn->cause.region->first_line == 10);
    const Finding *barrier = case_finding(&test, PROPERTY_WAIT_AT_IMPLICIT_BARRIER, 10);
    EXPECT_MS(barrier->gain, 30);
    CU_ASSERT(barrier->cause.rank == 1 && barrier->cause.thread == 1);
    g_autofree char *path = case_critical_path(&test);
    EXPECT_WORDS(path, "3:0-80 0:80-100");
}

static void computes_pops_hybrid_efficiencies(void)
{
    g_auto(Case) test = hybrid();
    CU_ASSERT_DOUBLE_EQUAL(case_efficiency(&test, "parallel_efficiency"), 0.35, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(case_efficiency(&test, "mpi_parallel_efficiency"), 0.5, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(case_efficiency(&test, "mpi_load_balance"), 0.625, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(case_efficiency(&test, "mpi_communication_efficiency"), 0.8, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(case_efficiency(&test, "openmp_parallel_efficiency"), 0.7, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(case_efficiency(&test, "openmp_load_balance"), 0.7, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(case_efficiency(&test, "process_efficiency"), 0.5, 1e-9);
    CU_ASSERT_DOUBLE_EQUAL(case_efficiency(&test, "thread_efficiency"), 0.85, 1e-9);
}

static void blames_the_source_of_a_delay_not_its_relay(void)
{
    g_auto(Case) test =
        JOB("0: 1 mpi_begin RECV; 62 mpi_receive 1 0 8; 62 end RECV",
            "0: 5 mpi_begin RECV; 60 mpi_receive 2 0 8; 60 end RECV\n"
            "0: 61 mpi_begin SEND; 61 mpi_send 0 0 8; 62 end SEND",
            "0: 1 begin U; 58 end U; 59 mpi_begin SEND; 59 mpi_send 1 0 8; 60 end SEND");
    const Finding *finding = case_finding(&test, PROPERTY_LATE_SENDER_IN_ORDER, 201);
    CU_ASSERT(finding->cause.rank == 2 && finding->cause.region->kind == KIND_USER);
}

static void finds_ranks_that_finish_early(void)
{
    g_auto(Case) test = JOB("0: 10 mpi_begin END; 95 end END", "0: 90 mpi_begin END; 95 end END");
    EXPECT_TOTAL(test, PROPERTY_WAIT_AT_FINALIZE, 80);
    EXPECT_TOTAL(test, PROPERTY_MPI_STARTUP, 10);
}

static void says_what_a_missing_rank_hides(void)
{
    g_auto(Case) test = JOB("", receives_early);
    EXPECT_TOTAL(test, PROPERTY_MPI_OPERATION, 52);
    CU_ASSERT_FATAL(test.analysis->notes->len == 2);
    EXPECT_WORDS(g_ptr_array_index(test.analysis->notes, 0), "no data for rank 0");
    EXPECT_WORDS(g_ptr_array_index(test.analysis->notes, 1), "in no trace");
}

UNIT_MAIN(UNIT_TEST(finds_a_late_sender), UNIT_TEST(corrects_a_skewed_and_drifting_clock),
          UNIT_TEST(keeps_a_wait_within_its_call_when_clocks_disagree),
          UNIT_TEST(finds_a_late_receiver_but_not_for_a_buffered_send),
          UNIT_TEST(finds_messages_in_the_wrong_order),
          UNIT_TEST(charges_a_waitall_its_longest_wait_once),
          UNIT_TEST(matches_receives_in_the_order_of_their_posting),
          UNIT_TEST(charges_the_probe_that_waited),
          UNIT_TEST(finds_the_wait_in_each_kind_of_collective),
          UNIT_TEST(keeps_communicators_apart_and_follows_a_nonblocking_collective),
          UNIT_TEST(follows_a_delay_from_a_thread_to_another_rank),
          UNIT_TEST(computes_pops_hybrid_efficiencies),
          UNIT_TEST(blames_the_source_of_a_delay_not_its_relay),
          UNIT_TEST(finds_ranks_that_finish_early), UNIT_TEST(says_what_a_missing_rank_hides))
