#define LAST 4
module sums
  implicit none
  integer :: total = 0
contains
  subroutine add_up() bind(c)
    include 'declarations.inc'
    n = LAST
    include 'loop.inc'
  end subroutine add_up
end module sums
