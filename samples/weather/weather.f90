! A toy weather model. Each hour the wind moves the vapour east, and then each column rains.
module atmosphere
  implicit none
  integer, parameter :: dp = kind(1d0), levels = 40, columns = 192, rows = 96
  real(dp) :: vapour(levels, columns, rows), rain(columns, rows)
contains
  ! The south is wet, and the north is dry.
  subroutine initialise()
    integer :: column, row
    do row = 1, rows
      do column = 1, columns
        vapour(:, column, row) = 1.8_dp - 1.7_dp * row / rows + 0.1_dp * sin(0.2_dp * column)
      end do
    end do
    rain = 0
  end subroutine initialise

  subroutine advect()
    integer :: row
    !$pomp inst begin(advect)
    do row = 1, rows
      vapour(:, :, row) = 0.7_dp * vapour(:, :, row) + 0.3_dp * cshift(vapour(:, :, row), -1, 2)
    end do
    !$pomp inst end(advect)
  end subroutine advect

  ! Only saturated air costs anything.
  pure subroutine condense(air, fallen)
    real(dp), intent(inout) :: air(levels), fallen
    real(dp) :: drops
    integer :: level, step
    do level = 1, levels
      if (air(level) <= 1) cycle
      do step = 1, 2
        drops = 1e-4_dp * log(air(level))
        air(level) = air(level) - drops
        fallen = fallen + drops
      end do
    end do
  end subroutine condense

  subroutine precipitate()
    integer :: column, row
    !$omp parallel do schedule(static)
    do row = 1, rows
      do column = 1, columns
        call condense(vapour(:, column, row), rain(column, row))
      end do
    end do
  end subroutine precipitate
end module atmosphere

program weather
  use atmosphere
  implicit none
  character(len=16) :: argument
  integer :: hour, hours, status

  hours = 150
  status = 0
  if (command_argument_count() > 0) then
    call get_command_argument(1, argument)
    read (argument, *, iostat=status) hours
  end if
  if (status /= 0 .or. hours < 1) then
    write (0, '(a)') 'usage: weather [HOURS]'
    stop 2
  end if

  call initialise()
  do hour = 1, hours
    call advect()
    call precipitate()
  end do
  print '(a, i0, a, f8.5)', 'mean rain after ', hours, ' hours: ', sum(rain) / size(rain)
end program weather
