! A variable that is first named inside a construct is still the procedure's own.
      SUBROUTINE FIRST(N)
      INTEGER*8 WIDE
! expect: parallel 2, for 2
C$OMP PARALLEL DO LASTPRIVATE(LAST) DEFAULT(NONE) SHARED(FOUND)
C$OMP&COLLAPSE(2) SCHEDULE(DYNAMIC, N)
      DO I = 1, N
         DO WIDE = 1, N + 1
            LAST = I
            IF (I .EQ. 1 .AND. WIDE .EQ. 5) FOUND = 5
         END DO
      END DO
      IF (LAST .NE. 4 .OR. FOUND .NE. 5) STOP 1
      END

      SUBROUTINE SAVED(N, K)
      SAVE
! expect: parallel 2, for 2
C$OMP PARALLEL DO LASTPRIVATE(LAST)
      DO I = 1, N
         LAST = I
      END DO
! expect: construct 1
C$OMP PARALLEL DO REDUCTION(+:K)
      DO I = 1, K
         K = K + LAST
      END DO
      END

      K = 2
      CALL FIRST(4)
      CALL SAVED(4, K)
      IF (K .NE. 10) STOP 2
      END
