! No call goes where none may; the same directives are measured everywhere else.
module kernels
  implicit none
  interface
    pure module subroutine separate(v)
      integer, intent(inout) :: v(4)
    end subroutine separate
    module subroutine threaded(v)
      integer, intent(inout) :: v(4)
    end subroutine threaded
  end interface
contains
  elemental integer function triangle(n)
    integer, intent(in) :: n
    integer :: i
    triangle = 0
    ! expect: simd 0
    !$omp simd reduction(+:triangle)
    do i = 1, n
      triangle = triangle + i
    end do
  end function triangle

  impure elemental subroutine bump(n)
    integer, intent(inout) :: n
    ! expect: atomic 4
    !$omp atomic
    n = n + 1
  end subroutine bump
end module kernels

submodule (kernels) bodies
contains
  module procedure separate
    integer :: i
    ! expect: simd 0
    !$omp simd
    do i = 1, 4
      v(i) = v(i) + 1
    end do
  end procedure separate

  module procedure threaded
    integer :: i
    ! expect: parallel 2, for 2
    !$omp parallel do
    do i = 1, 4
      v(i) = v(i) + 1
    end do
  end procedure threaded
end submodule bodies

program pure_and_concurrent
  use kernels
  implicit none
  integer :: v(4), m(4, 2), i, j
  v = triangle([1, 2, 3, 4])
  call bump(v)
  call separate(v)
  call threaded(v)
  do concurrent (j = 1:2)
    ! expect: simd 0
    !$omp simd
    do i = 1, 4
      m(i, j) = v(i)
    end do
  end do
  if (sum(m) /= 64) stop 1
end program pure_and_concurrent
