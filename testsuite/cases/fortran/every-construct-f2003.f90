! Every construct and lock routine, under the oldest standard that can call C, with all warnings on.
! flags: -std=f2003 -pedantic -Wextra -Wimplicit-interface -Wconversion-extra -fimplicit-none
program every_construct
  use omp_lib
  implicit none
  integer :: i, n, total, v(8), w(8)
  integer(omp_lock_kind) :: simple
  integer(omp_nest_lock_kind) :: nested
  n = 8
  total = 0
  ! expect: lock 1
  call omp_init_lock(simple)
  call omp_init_nest_lock(nvar=nested)
  ! expect: parallel 2
  !$omp parallel default(none) shared(n, total, v, w, simple, nested)
  ! expect: for 2
  !$omp do ordered schedule(static, 1)
  do i = 1, n
    ! expect: ordered 8
    !$omp ordered
    v(i) = i
    !$omp end ordered
  end do
  ! expect: workshare 2
  !$omp workshare
  w = 2 * v
  !$omp end workshare
  ! expect: scope 2
  !$omp scope reduction(+:total)
  total = total + 1
  !$omp end scope
  ! expect: master 1
  !$omp master
  ! expect: taskgroup 1
  !$omp taskgroup
  ! expect: task 1
  !$omp task default(none) shared(total) untied
  ! expect: task 1
  !$omp task default(private) shared(total)
  ! expect: atomic 1
  !$omp atomic update
  total = total + 10
  !$omp end atomic
  !$omp end task
  ! expect: taskyield 1
  !$omp taskyield
  ! expect: taskwait 1
  !$omp taskwait
  !$omp end task
  !$omp end taskgroup
  ! expect: taskloop 1, taskloop_body 8
  !$omp taskloop shared(w)
  do i = 1, n
    call double(w(i))
  end do
  !$omp end master
  ! expect: barrier 2
  !$omp barrier
  ! expect: flush 2
  !$omp flush(total)
  ! expect: lock 2
  call omp_set_lock(simple)
  total = total + 100
  ! expect: lock 2
  if (n > 0) call omp_unset_lock(simple)
  call omp_set_nest_lock(nested)
  ! expect: lock 2
  if (omp_test_nest_lock(nested) /= 2) stop 2
  call omp_unset_nest_lock(nested); call omp_unset_nest_lock(nested)
  ! expect: parallel 2
  !$omp parallel num_threads(1) default(private)
  !$omp end parallel
  !$omp end parallel
  ! expect: lock 1
  if (.not. omp_test_lock(simple) .or. n < 0) stop 3
  call omp_unset_lock(simple)
  call omp_destroy_lock(simple)
  call omp_destroy_nest_lock(nested)
  ! expect: simd 1
  !$omp simd reduction(+:total)
  do i = 1, n
    total = total + w(i)
  end do
  ! expect: target 1
  !$omp target map(tofrom: total)
  total = total + 1000
  !$omp end target
  if (total /= 1356) stop 1
contains
  subroutine double(x)
    integer, intent(inout) :: x
    x = 2 * x
  end subroutine double
end program every_construct
