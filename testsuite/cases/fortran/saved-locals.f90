! Threads share the variables of a procedure that saves them all, and the tasks of a taskloop share
! those of their thread. Neither may share the token of a task.
subroutine spawn(total)
  implicit none
  integer, intent(inout) :: total
  save
  !$omp taskgroup
  ! expect: task 200
  !$omp task shared(total)
  !$omp atomic
  total = total + 1
  !$omp end task
  !$omp end taskgroup
end subroutine spawn

program saved_locals
  implicit none
  integer :: i, total
  total = 0
  !$omp parallel do
  do i = 1, 200
    call spawn(total)
  end do
  ! expect: parallel 2, masked 1, taskloop 1, taskloop_body 20
  !$omp parallel masked taskloop default(none) shared(total)
  do i = 1, 20
    ! expect: task 20
    !$omp task shared(total)
    !$omp atomic
    total = total + 1
    !$omp end task
  end do
  ! expect: teams 1
  !$omp teams num_teams(2) default(none) shared(total)
  ! expect: parallel 2
  !$omp parallel num_threads(1)
  !$omp atomic
  total = total + 1
  !$omp end parallel
  !$omp end teams
  if (total /= 222) stop 1
end program saved_locals
