! Found by -I.
!$omp do
do i = 1, n
  if (i < 0) cycle
  !$omp critical
  total = total + i
  !$omp end critical
end do
