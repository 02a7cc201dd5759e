! Directives, declarations and whole headers under conditionals.
#define LAST 6
/* The preprocessor takes this
   comment out. */
#ifdef WITH_SCALE
subroutine add(total, scale)
#else
subroutine add(total)
#endif
#ifdef _OPENMP
  use omp_lib
#endif
#ifndef LOOSE
  implicit none
#endif
  integer :: total, i
#ifdef WITH_SCALE
  integer :: scale
#endif
#if defined(_OPENMP) && LAST > 2
  ! expect: parallel 2, for 2
  !$omp parallel do reduction(+:total)
#else
  !$omp simd reduction(+:total)
#endif
  do i = 1, LAST
    total = total + i
  end do
#ifdef _OPENMP
  ! expect: parallel 2
  !$omp parallel reduction(+:total)
#endif
  total = total + 1
#ifdef _OPENMP
  !$omp end parallel
#endif
end subroutine add

program conditional_directives
  integer :: total
  total = 0
  call add(total)
  if (total /= 23 .or. __LINE__ /= 43) stop 1
end program conditional_directives
