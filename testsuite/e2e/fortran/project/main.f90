! Each thread calls C, which calls Fortran again.
program main
  use sums
  implicit none
  interface
    subroutine rounds() bind(c)
    end subroutine rounds
  end interface

  total = 0
  !$omp parallel
  call rounds()
  !$omp end parallel
  if (total /= 20) stop 1
end program main
