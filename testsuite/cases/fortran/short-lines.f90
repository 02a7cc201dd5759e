! Inserted lines obey a short limit, and count on no default kind.
! flags: -ffree-line-length-78 -fdefault-integer-8 -fbackslash
program short_lines
  use omp_lib
  integer(omp_lock_kind) :: the_only_lock
  integer :: a_rather_long_name_for_a_total
  a_rather_long_name_for_a_total = 0; call omp_init_lock(the_only_lock) ! note
  ! expect: parallel 2, for 2
  !$omp parallel do reduction(+:a_rather_long_&
  !$omp&name_for_a_total)
  do i = 1, len("a \\ string, (with a comma")
    ! expect: lock 25
    if (a_rather_long_name_for_a_total >= 0 .and. i > 0) call omp_set_lock( &
      the_only_lock)
    a_rather_long_name_for_a_total = i
    ! expect: lock 25
    !$ if (i + i + i + i + i + i > 0) call omp_unset_lock(the_only_lock)
  end do
  if (a_rather_long_name_for_a_total /= 38) stop 1
end program short_lines
