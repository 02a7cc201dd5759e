! User regions in any letter case, an early exit, and the directives that switch measuring off.
subroutine step(n)
  integer :: n
  ! expect: user 3
  !$POMP INST BEGIN(Step)
  if (n == 2) then
    !$pomp inst altend(step)
    return
  end if
  n = n + 1
  !$pomp inst &
  !$pomp& end(STEP)
end subroutine step

!$pomp noinstrument
subroutine hidden()
  ! expect: parallel 0
  !$omp parallel
  !$omp end parallel
end subroutine hidden
!$pomp instrument

program user_regions
  integer :: n
  !$pomp inst init
  n = 0
  call step(n); call step(n); call step(n)
  !$pomp inst off
  call step(n)
  !$pomp inst on
  call hidden()
  if (n /= 2) stop 1
  !$pomp inst finalize
end program user_regions
