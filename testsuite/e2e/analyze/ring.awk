# Writes the player's script for one rank of a hybrid job: awk -v rank=R -v ranks=N -v threads=T
# -v steps=S. In each step the team works, the ranks pass a message round a ring, and all reduce.
# Rank 1 works longest, and in every rank so does the last thread.
function work_of(which) {
    return which == 1 ? 6 : 3 + which % 2
}

function team(at,    thread) {
    print at, 0, "parallel_fork P team"
    for (thread = 0; thread < threads; thread++)
        print at, thread, "parallel_begin P team", thread, threads
    for (thread = 0; thread < threads; thread++)
        print at + work_of(rank) - (thread + 1 < threads), thread, "parallel_end P"
    print at + work_of(rank), 0, "parallel_join P team"
}

function exchange(at,    left, arrival) {
    left = (rank + ranks - 1) % ranks
    arrival = at + 0.5 + (work_of(left) > work_of(rank) ? work_of(left) : work_of(rank))
    print at + work_of(rank), 0, "mpi_begin X"
    print at + work_of(rank), 0, "mpi_send", (rank + 1) % ranks, 0, 512
    print arrival, 0, "mpi_receive", left, 0, 512
    print arrival, 0, "end X"
    print arrival, 0, "mpi_begin", (rank % 2 ? "ODD" : "EVEN")
    print arrival, 0, "mpi_collective allreduce"
    print at + 7, 0, "end", (rank % 2 ? "ODD" : "EVEN")
}

BEGIN {
    print "region P parallel ring.c:10-20"
    print "region X mpi ring.c:22 name=MPI_Sendrecv"
    print "region EVEN mpi ring.c:24 name=MPI_Allreduce"
    print "region ODD mpi odd.c:5 name=MPI_Allreduce"
    print 0, 0, "mpi_rank", rank, ranks
    for (step = 0; step < steps; step++) {
        team(8 * step)
        exchange(8 * step)
    }
}
