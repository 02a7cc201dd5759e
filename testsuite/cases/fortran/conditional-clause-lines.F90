! Preprocessor lines sit between the continuation lines of one directive, and a macro supplies a clause.
! route: wrapper
#define ROUND_ROBIN schedule(static, 1)
program conditional_clause_lines
  use omp_lib
  implicit none
  integer :: i, owner(4)

  ! expect: parallel 2, for 2
  !$omp parallel do &
#ifdef UNEVEN_WORK
  !$omp& schedule(dynamic) &
#else
  !$omp& ROUND_ROBIN &
#endif
  !$omp& shared(owner)
  do i = 1, 4
    owner(i) = omp_get_thread_num()
  end do
  !$omp end parallel do
  if (any(owner /= [0, 1, 0, 1])) stop 1
end program conditional_clause_lines
