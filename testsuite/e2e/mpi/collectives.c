/* Collectives, derived communicators, threads, windows and files, on two ranks. */
#include <assert.h>
#include <mpi.h>
#include <omp.h>
#include <signal.h>
#include <stddef.h>

static int rank, data[8], result[8];

static void collectives(MPI_Comm comm)
{
    const int counts[] = {1, 3}, places[] = {0, 1};
    MPI_Request request;
    MPI_Bcast(data, 2, MPI_INT, 1, comm);
    if (rank == 0) /* what MPI ignores is no valid argument */
        MPI_Gatherv(MPI_IN_PLACE, 9, MPI_DATATYPE_NULL, result, counts, places, MPI_INT, 0, comm);
    else
        MPI_Gatherv(data, 3, MPI_INT, NULL, NULL, NULL, MPI_DATATYPE_NULL, 0, comm);
    MPI_Alltoall(data, 2, MPI_INT, result, 2, MPI_INT, comm);
    MPI_Iallreduce(&rank, result, 1, MPI_INT, MPI_SUM, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert(result[0] == 1);
}

static void between_groups(void)
{
    MPI_Comm inter;
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 7, &inter);
    MPI_Sendrecv_replace(data, 1, MPI_INT, 0, 8, 0, 8, inter, MPI_STATUS_IGNORE);
    MPI_Reduce(data, result, 5, MPI_INT, MPI_SUM, rank ? 0 : MPI_ROOT, inter);
    MPI_Comm_free(&inter);
}

static void from_threads(MPI_Comm comm)
{
#pragma omp parallel num_threads(2)
    for (int round = 0; round < 5; round++) {
        int tag = omp_get_thread_num(), got = -1;
        MPI_Request requests[2];
        MPI_Irecv(&got, 1, MPI_INT, 1 - rank, tag, comm, &requests[0]);
        MPI_Isend(&round, 1, MPI_INT, 1 - rank, tag, comm, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        assert(got == round);
    }
}

static void to_a_file(void)
{
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at(file, rank, data, 1, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
}

static void through_a_window(void)
{
    int *base = NULL;
    MPI_Win window;
    MPI_Win_allocate(sizeof data, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
    MPI_Win_fence(0, window);
    MPI_Put(data, 2, MPI_INT, 1 - rank, 0, 2, MPI_INT, window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

static __attribute__((noinline)) void meet(void)
{
    MPI_Barrier(MPI_COMM_WORLD); /* a tail call */
}

/* With an argument, rank 1 is killed on the way. */
int main(int argc, char **argv)
{
    int provided = 0;
    MPI_Comm copy;
#pragma omp parallel num_threads(2)
    data[omp_get_thread_num()] = 1;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &copy);
    collectives(copy);
    if (argc > 1 && rank == 1)
        raise(SIGKILL);
    between_groups();
    from_threads(copy);
    to_a_file();
    through_a_window();
    meet();
    return MPI_Finalize();
}
