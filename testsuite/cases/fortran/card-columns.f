! Card numbers in columns 73 to 80, tabs, blanks inside words, and lock calls that fill their lines.
! flags: -std=legacy -Wno-tabs -Wno-line-truncation
      PRO GRAM CARDS                                                    CARD0020
      IMPLICIT INTEGER (A-Z)                                            CARD0030
      INTEGER*8 LCK                                                     CARD0040
      LOGICAL OMP_TEST_LOCK                                             CARD0050
      EXTERNAL OMP_TEST_LOCK                                            CARD0060
      TWICE(X) = 2 * X                                                  CARD0070
      TOTAL = 0                                                         CARD0080
      LAST = 5                                                          CARD0090
! expect: lock 1
      CALL OMP_INIT_LOCK(LCK)                                           CARD0110
! expect: parallel 2, for 2
C$OMP0PARA LLEL DOSCHEDULE(DYNAMIC)DEFAULT(SHARED)PRIVATE(A VERY LONG NACARD0130
C$OMP&ME)                                                               CARD0140
      D O 1 0 I = 1, LA                                                 CARD0150
     &ST                                                                CARD0160
         A VERY LONG NAME = TWICE(I)                                    CARD0170
! expect: lock 5
         IF (I .GT. 0)                            CALL OMP_SET_LOCK(LCK)CARD0190
         TOTAL = TOTAL + AVERYLONGNAME                                  CARD0200
! expect: lock 5
C$       CALL OMP_UN                                                    CARD0220
C$   &SET_LOCK(                                                         CARD0230
C$   &LCK)                                                              CARD0240
   10 CONTINUE                                                          CARD0250
! expect: parallel 2
!$omp	parallel
! expect: critical 2
!$omp critical (One)
	TOTAL = TOTAL
	1 + 1
!$omp endcritical(ONE)
!$omp end parallel
! expect: lock 1
	IF (.NOT. OMP_TEST_LOCK(LCK) .OR. LEN('A STRING THAT IS PADDED
	1') .LT. 0) STOP 2
      DO 20 I = 1                                                       CARD0370
      IF (TOTAL .NE. 32 .OR. DO20I .NE. 1) STOP 1                       CARD0380
      E N D                                                             CARD0390
