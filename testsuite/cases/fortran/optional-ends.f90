! END directives left out after atomics and BLOCK constructs, and statements that share their lines.
program optional_ends; implicit none; integer :: a, b, i; a = 0; b = 0
  ! expect: parallel 2
  !$omp parallel
  block
    integer :: old
    ! expect: atomic 2
    !$omp atomic capture
    old = a; a = a + 1
    !$omp end atomic
    ! expect: atomic 2
    !$omp atomic
    b = b + old; old = 0; &
    old = 1
    ! expect: single 2
    !$omp single
    block
      ! expect: atomic 1
      !$omp atomic compare
      if (b == -1) then
        b = 7
      end if
    end block
    ! expect: critical 2
    !$omp critical (named)
    block
      a = a + old
    end block
    !$omp end critical (named)
    ! expect: for 2
    !$omp do reduction(+:b)
    do i = 1, 3; b = b + i; end do;
    !$omp end do nowait
  end block; if (a /= 4 .or. b /= 7) stop 1
end
