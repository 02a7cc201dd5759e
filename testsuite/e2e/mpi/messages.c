/* Every way to pass a message, on two ranks. It aborts if MPI's answers are not as they must be. */
#include <assert.h>
#include <mpi.h>

enum { MANY = 300 };

static int rank, other, out[MANY], in[MANY];
static MPI_Comm comm;

static void blocking(void)
{
    static char room[1024];
    MPI_Status status;
    MPI_Buffer_attach(room, sizeof room);
    if (rank == 0) {
        MPI_Send(out, 1, MPI_INT, other, 1, comm);
        MPI_Ssend(out, 2, MPI_INT, other, 2, comm);
        MPI_Bsend(out, 3, MPI_INT, other, 3, comm);
    }
    for (int tag = 1; rank == 1 && tag <= 3; tag++) {
        MPI_Recv(in, MANY, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &status);
        assert(status.MPI_TAG == tag && status.MPI_SOURCE == other && in[tag - 1] == tag - 1);
    }
    MPI_Sendrecv(out, 4, MPI_INT, other, 4, in, MANY, MPI_INT, other, 4, comm, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(in, 5, MPI_INT, MPI_PROC_NULL, 5, MPI_PROC_NULL, 5, comm, &status);
    assert(status.MPI_SOURCE == MPI_PROC_NULL);
}

/* Returns how many requests one call of the routine with this number completed. */
static int complete(int routine, int count, MPI_Request *requests)
{
    int done = 0, index = 0, indexes[2 * MANY];
    if (routine == 0)
        MPI_Waitany(count, requests, &index, MPI_STATUS_IGNORE);
    if (routine == 1)
        MPI_Testany(count, requests, &index, &done, MPI_STATUS_IGNORE);
    if (routine == 2)
        MPI_Waitsome(count, requests, &done, indexes, MPI_STATUSES_IGNORE);
    if (routine == 3)
        MPI_Testsome(count, requests, &done, indexes, MPI_STATUSES_IGNORE);
    if (routine == 4)
        MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE);
    return routine == 0 ? 1 : routine == 4 ? done * count : done;
}

static void immediate(int routine, int count)
{
    MPI_Request requests[2 * MANY] = {0};
    for (int index = 0; index < count; index++) {
        MPI_Irecv(&in[index], 1, MPI_INT, other, 10 + routine, comm, &requests[index]);
        MPI_Isend(&out[index], 1, MPI_INT, other, 10 + routine, comm, &requests[count + index]);
    }
    for (int left = 2 * count; left > 0;)
        left -= complete(routine, 2 * count, requests);
    assert(requests[0] == MPI_REQUEST_NULL && in[count - 1] == count - 1);
}

static void persistent(void)
{
    MPI_Request requests[2];
    MPI_Recv_init(in, MANY, MPI_INT, other, 20, comm, &requests[0]);
    MPI_Send_init(out, 2, MPI_INT, other, 20, comm, &requests[1]);
    for (int round = 0; round < 3; round++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE); /* inactive by now */
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

static void probes_and_cancelling(void)
{
    MPI_Request request;
    MPI_Message message;
    MPI_Status status;
    MPI_Issend(out, 6, MPI_INT, other, 30, comm, &request);
    MPI_Probe(MPI_ANY_SOURCE, 30, comm, MPI_STATUS_IGNORE);
    MPI_Mprobe(other, 30, comm, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, MANY, MPI_INT, &message, MPI_STATUS_IGNORE);
    int flag = 0;
    while (!flag)
        MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
    MPI_Irecv(in, 1, MPI_INT, other, 31, comm, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &flag);
    assert(flag);
}

static void errors(void)
{
    int class = 0;
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    MPI_Error_class(MPI_Rsend(out, 1, MPI_DATATYPE_NULL, other, 40, comm), &class);
    assert(class == MPI_ERR_TYPE);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);
    other = rank; /* the order is reversed */
    for (int index = 0; index < MANY; index++)
        out[index] = index;
    blocking();
    for (int routine = 0; routine < 5; routine++)
        immediate(routine, routine == 2 ? MANY : 2);
    persistent();
    probes_and_cancelling();
    errors();
    MPI_Comm_free(&comm);
    return MPI_Finalize();
}
