! Hoisted bounds that name associations, polymorphic arrays, strings and variables of a BLOCK.
! flags: -fcheck=bounds
module shapes
  implicit none
  type :: cell
    integer, allocatable :: parts(:)
  end type cell
contains
  integer function count_parts(cells, limit) result(total)
    class(cell), intent(in) :: cells(:)
    integer, intent(in), optional :: limit
    integer :: i
    total = 0
    associate (first => cells(1), parts => cells(size(cells))%parts)
      ! expect: parallel 2, for 2
      !$omp parallel do reduction(+:total)
      outer: do i = lbound(first%parts, 1), size(parts) + merge(1, 0, present(limit)), maxval([1, 1])
        if (i < 0) cycle outer
        total = total + 1
      end do outer
    end associate
  end function count_parts
end module shapes

use shapes
!$ use omp_lib
implicit none
type(cell) :: cells(2)
integer :: total
save
cells = cell([1, 2, 3])
total = count_parts(cells) &
!$ & + 100 * omp_get_thread_num() &
  + 0
block
  integer(2) :: short, j
  short = 4
  ! expect: parallel 2
  !$omp parallel default(none) shared(short) reduction(+:total)
  ! expect: parallel 2, for 2
  !$omp parallel do reduction(+:total) &

  ! a comment, and a blank line, inside a directive
  !$omp num_threads(1)
  do j = 1_2, short + len_trim('a, b', kind=2)
    total = total + 1
  end do
  !$omp end parallel
end block
call check()
contains
subroutine check()
  ! expect: single 1
  !$omp single
  if (total /= 19) stop 1
  !$omp end single nowait
end subroutine check
end
