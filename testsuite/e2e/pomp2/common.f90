! Every construct that OPARI2 supports too, written so that it can. The calls do not vary.
program common
  use omp_lib
  implicit none
  integer :: i, own, total, cells(8)
  integer(omp_lock_kind) :: simple
  integer(omp_nest_lock_kind) :: nested
  total = 0
!$pomp inst begin(everything)
!$omp parallel do ordered schedule(static, 1) if(total == 0)
  do i = 1, 4
!$omp ordered
    total = total + 1
!$omp end ordered
  end do
!$omp end parallel do
!$omp parallel workshare
  cells = 1
!$omp end parallel workshare
!$omp parallel private(own)
!$omp do
  do i = 1, 2
!$omp critical(tally)
    total = total + 1
!$omp end critical(tally)
  end do
!$omp end do nowait
!$omp barrier
!$omp sections
!$omp section
!$omp atomic
  total = total + 1
!$omp section
!$omp flush
!$omp end sections
!$omp workshare
  cells = cells + 1
!$omp end workshare
!$omp single
  own = 1
!$omp end single copyprivate(own)
!$omp master
!$omp task if(total > 0)
  total = total + own
!$omp end task
!$omp taskwait
!$omp end master
!$omp end parallel
!$pomp inst end(everything)
  call omp_init_lock(simple)
  if (omp_test_lock(simple)) call omp_unset_lock(simple)
  call omp_destroy_lock(simple)
  call omp_init_nest_lock(nested)
  call omp_set_nest_lock(nested)
  total = total + omp_test_nest_lock(nested)
  call omp_unset_nest_lock(nested)
  call omp_unset_nest_lock(nested)
  call omp_destroy_nest_lock(nested)
  if (total + sum(cells) /= 26) stop 1
end program
