! The same calls through each of MPI's three Fortran bindings.
program bindings
#if BINDING == 3
  use mpi_f08
#elif BINDING == 2
  use mpi
#endif
  implicit none
#if BINDING == 1
  include 'mpif.h'
#endif
#if BINDING == 3
  type(MPI_Request) :: request
#else
  integer :: request
#endif
  integer :: rank, error, total(1), sent(3)
  integer, asynchronous :: got(3)
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  sent = rank
  total = rank + 1
  call MPI_Irecv(got, 3, MPI_INTEGER, 1 - rank, 5, MPI_COMM_WORLD, request, error)
  call MPI_Send(sent, 3, MPI_INTEGER, 1 - rank, 5, MPI_COMM_WORLD, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  if (total(1) /= 3 .or. got(3) /= 1 - rank) error stop
  call MPI_Finalize(error)
end program
