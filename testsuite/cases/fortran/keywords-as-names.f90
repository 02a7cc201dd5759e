! No word is reserved, and the inserted code leans on no intrinsic that a program may well rename.
module procedures
  implicit none
  type, abstract :: shape
    integer :: contains = 1, end = 2
  contains
    procedure(area_of), deferred :: area
  end type
  type, extends(shape) :: is
  contains
    procedure :: area => function
  end type is
  abstract interface
    integer function area_of(self)
      import
      class(shape), intent(in) :: self
    end function
  end interface
  interface operator(.twice.)
    module procedure subroutine
  end interface operator(.twice.)
  enum, bind(c)
    enumerator :: enum = 3
  end enum
contains
  integer(kind=kind(1)) function function(self) result(real)
    class(is), intent(in) :: self
    real = 0
    ! expect: parallel 2
    !$omp parallel reduction(+:real)
    real = real + self%end
    !$omp end parallel
  end function function

  pure integer function subroutine(pure)
    integer, intent(in) :: pure
    subroutine = 2 * pure
  end
end module procedures

block data table
  integer :: transfer, size
  common /names/ transfer, size
  data transfer, size /1, 2/
end block data table

program program
  use procedures
  implicit none
  integer :: transfer, size
  common /names/ transfer, size
  integer :: end, do, interface, if(2), contains, block, type, include, call
  integer functional(2)
  class(shape), allocatable :: class
  interface = 1; contains = 0; block = 0; type = 0; include = 0; call = 0; functional = 0
  allocate(is :: class)
  end = 4
  ! expect: parallel 2, for 2
  !$omp paralleldo reduction(+:contains)
  use: do do = 1, end
    if(1) = 1
    data: if (do > 0) then
      contains = contains + .twice. do
    end if data
  enddo use
  !$omp endparalleldo
  select type (class)
  type is (is)
    type = class%area()
  class default
    stop 2
  end select
  if (contains + type + transfer + size + enum /= 30) stop 1
end program
