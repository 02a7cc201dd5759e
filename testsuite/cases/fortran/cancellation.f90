! Constructs that keep their barrier, and cancelled ones whose closing calls are skipped.
! env: OMP_CANCELLATION=true
program cancellation
  implicit none
  integer :: i, round, done
  done = 0
  do round = 1, 3
    ! expect: parallel 6
    !$omp parallel
    ! expect: for 6
    !$omp do
    do i = 1, 10
      !$omp cancel do if (i == 2)
    end do
    ! expect: for 6
    !$omp do
    do i = 1, 10
      if (i > 2) cycle
      !$omp cancellation point do
    end do
    ! expect: sections 6
    !$omp sections
    !$omp cancel sections
    !$omp end sections
    ! expect: atomic 6
    !$omp atomic
    done = done + 1
    !$omp barrier
    !$omp cancel parallel
    !$omp end parallel
  end do
  if (done /= 6) stop 1
end program cancellation
