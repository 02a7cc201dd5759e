! A region makes the counters of its loops private, unless a clause of the combined directive names them.
program inner_counters
  implicit none
  integer :: i, j, k, total
  integer, allocatable :: work(:)
  total = 0
  k = 0
  allocate(work(3))
  ! expect: parallel 2, for 2
  !$OMP PARALLEL DO LASTPRIVATE(J, I) REDUCTION(+:total)
  do i = 1, 200
    do j = 1, i
      do k = 1, 10
        total = total + 1
      end do
    end do
  end do
  if (total /= 201000 .or. j /= 201 .or. i /= 201) stop 1

  ! expect: parallel 2, sections 2
  !$omp parallel sections lastprivate(j) firstprivate(k)
  do j = 1, 3
  end do
  !$omp section
  do j = 1, 5
  end do
  !$omp end parallel sections
  if (j /= 6) stop 2

  ! expect: parallel 2, for 2
  !$omp parallel do default(none) private(work) firstprivate(K) lastprivate(k)
  do i = 1, 4
    work = i
    k = size(work) + work(1)
  end do
  if (k /= 7) stop 3

  ! expect: parallel 2, for 2
  !$omp parallel do simd default(none)
  do i = 1, 4
  end do
  if (i /= 5) stop 4
end program inner_counters
