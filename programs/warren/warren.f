C     THE WARREN: a small game in standard FORTRAN 77.
C
C     It uses only integers below 32768 and makes its own random
C     numbers, so every compiler plays the same game.
C
      PROGRAM WARREN
      INTEGER HERE, STOAT, OIL, HELD, STORED, TURNS
      COMMON /PLAY/ HERE, STOAT, OIL, HELD, STORED, TURNS
      CHARACTER*1 VERB
      INTEGER NUMBER
      LOGICAL OVER
C
      WRITE (6, 900)
      CALL HELP
      WRITE (6, 910)
      CALL ASK(VERB, NUMBER)
      CALL DIG(NUMBER)
      CALL LOOK
   10 CALL ASK(VERB, NUMBER)
      GO TO (20, 30, 40, 50, 60, 70, 80), INDEX(' GKLMHQ', VERB)
      WRITE (6, 920)
      GO TO 10
   20 IF (NUMBER .EQ. 0) GO TO 10
   30 CALL WALK(NUMBER)
      IF (OVER()) GO TO 80
      GO TO 10
   40 CALL KNOCK(NUMBER)
      IF (OVER()) GO TO 80
      GO TO 10
   50 CALL LOOK
      GO TO 10
   60 CALL CHART
      GO TO 10
   70 CALL HELP
      GO TO 10
   80 WRITE (6, 930) STORED, TURNS
C
  900 FORMAT ('THE WARREN' //
     &  'Winter is near, and three acorns lie lost in the old warren.' /
     &  'Bring them home to burrow 1 before your lamp burns out. Keep' /
     &  'clear of the stoat.' /)
  910 FORMAT (/ 'Which warren will it be, from 1 to 9999?')
  920 FORMAT ('That means nothing down here. Try HELP.')
  930 FORMAT ('Acorns stored:', I2, ' of 3. Turns taken:', I3, '.')
      END
C
      BLOCK DATA START
      INTEGER HERE, STOAT, OIL, HELD, STORED, TURNS
      COMMON /PLAY/ HERE, STOAT, OIL, HELD, STORED, TURNS
      INTEGER TUNNEL(3, 12)
      LOGICAL ACORN(12), SEEN(12)
      COMMON /MAZE/ ACORN, SEEN, TUNNEL
      DATA HERE, STOAT, OIL, HELD, STORED, TURNS /1, 0, 30, 3*0/
      DATA ACORN /12*.FALSE./, SEEN /12*.FALSE./
      END
C
      SUBROUTINE HELP
      WRITE (6, 900)
  900 FORMAT ('  GO 5     or just 5: take a tunnel' /
     &        '  KNOCK 5  scare what is in burrow 5' /
     &        '  LOOK, MAP, HELP, QUIT')
      END
C
C     Reads a command: its first letter, and any number in it.
C
      SUBROUTINE ASK(VERB, NUMBER)
      CHARACTER*1 VERB
      CHARACTER*40 LINE
      CHARACTER*26 UPPER, LOWER
      DATA UPPER /'ABCDEFGHIJKLMNOPQRSTUVWXYZ'/
      DATA LOWER /'abcdefghijklmnopqrstuvwxyz'/
C
      VERB = 'Q'
      NUMBER = 0
      READ (5, 900, END=20) LINE
      VERB = ' '
      DO 10 I = 1, 40
         LETTER = INDEX(UPPER, LINE(I:I)) + INDEX(LOWER, LINE(I:I))
         IDIGIT = INDEX('0123456789', LINE(I:I)) - 1
         IF (LETTER .GT. 0 .AND. VERB .EQ. ' ') THEN
            VERB = UPPER(LETTER:LETTER)
         ELSE IF (IDIGIT .GE. 0 .AND. NUMBER .LT. 1000) THEN
            NUMBER = 10 * NUMBER + IDIGIT
         END IF
   10 CONTINUE
   20 RETURN
  900 FORMAT (A40)
      END
C
C     A number from 1 to N. The seed is multiplied by 171 modulo 30269,
C     in two parts so that nothing overflows 16 bits.
C
      INTEGER FUNCTION ROLL(N)
      INTEGER SEED
      COMMON /DICE/ SEED
      SEED = 171 * MOD(SEED, 177) - 2 * (SEED / 177)
      IF (SEED .LT. 0) SEED = SEED + 30269
      ROLL = MOD(SEED / 7, N) + 1
      END
C
C     Joins the burrows in a shuffled ring, each also to the one across
C     from it, and hides the acorns and the stoat.
C
      SUBROUTINE DIG(NUMBER)
      INTEGER HERE, STOAT, OIL, HELD, STORED, TURNS
      COMMON /PLAY/ HERE, STOAT, OIL, HELD, STORED, TURNS
      INTEGER TUNNEL(3, 12)
      LOGICAL ACORN(12), SEEN(12)
      COMMON /MAZE/ ACORN, SEEN, TUNNEL
      INTEGER SEED
      COMMON /DICE/ SEED
      INTEGER RING(12), ROLL, AROUND
      AROUND(K) = MOD(K - 1, 12) + 1
C
      SEED = NUMBER + 1
      RING(1) = 1
      DO 10 I = 2, 12
         J = ROLL(I - 1) + 1
         RING(I) = I
         RING(I) = RING(J)
         RING(J) = I
   10 CONTINUE
      DO 20 I = 1, 12
         J = RING(I)
         TUNNEL(1, J) = RING(AROUND(I + 1))
         TUNNEL(2, J) = RING(AROUND(I + 6))
         TUNNEL(3, J) = RING(AROUND(I + 11))
   20 CONTINUE
      DO 40 I = 1, 3
   30    J = ROLL(11) + 1
         IF (ACORN(J)) GO TO 30
         ACORN(J) = .TRUE.
   40 CONTINUE
      J = ROLL(3) + 2
      STOAT = RING(J)
      END
C
      LOGICAL FUNCTION JOINED(I, J)
      INTEGER TUNNEL(3, 12)
      LOGICAL ACORN(12), SEEN(12)
      COMMON /MAZE/ ACORN, SEEN, TUNNEL
      JOINED = TUNNEL(1, I) .EQ. J .OR. TUNNEL(2, I) .EQ. J
     &    .OR. TUNNEL(3, I) .EQ. J
      END
C
      SUBROUTINE LOOK
      INTEGER HERE, STOAT, OIL, HELD, STORED, TURNS
      COMMON /PLAY/ HERE, STOAT, OIL, HELD, STORED, TURNS
      INTEGER TUNNEL(3, 12)
      LOGICAL ACORN(12), SEEN(12)
      COMMON /MAZE/ ACORN, SEEN, TUNNEL
      LOGICAL JOINED
      CHARACTER*28 SIGHT(12)
      DATA SIGHT /'home, lined with dry moss.', 'roots hang low here.',
     &  'the floor is cold clay.', 'water drips somewhere.',
     &  'a beetle hurries off.', 'old straw rustles.',
     &  'the walls are white chalk.', 'toadstools glow faintly.',
     &  'a lost button gleams.', 'the roof has half fallen.',
     &  'worms have been busy.', 'a draught bends the flame.'/
C
      SEEN(HERE) = .TRUE.
      N = INDEX(SIGHT(HERE), '.')
      WRITE (6, 900) HERE, SIGHT(HERE)(1:N), (TUNNEL(I, HERE), I = 1, 3)
      IF (JOINED(HERE, STOAT)) WRITE (6, 910)
  900 FORMAT (/ 'Burrow', I3, ': ', A / 'Tunnels lead to', 2(I3, ','),
     &  I3, '.')
  910 FORMAT ('You smell the stoat.')
      END
C
      SUBROUTINE CHART
      INTEGER TUNNEL(3, 12)
      LOGICAL ACORN(12), SEEN(12)
      COMMON /MAZE/ ACORN, SEEN, TUNNEL
      DO 10 J = 1, 12
         IF (SEEN(J)) WRITE (6, 900) J, (TUNNEL(I, J), I = 1, 3)
   10 CONTINUE
  900 FORMAT (I4, ' -', 3I3)
      END
C
      SUBROUTINE WALK(NUMBER)
      INTEGER HERE, STOAT, OIL, HELD, STORED, TURNS
      COMMON /PLAY/ HERE, STOAT, OIL, HELD, STORED, TURNS
      INTEGER TUNNEL(3, 12)
      LOGICAL ACORN(12), SEEN(12)
      COMMON /MAZE/ ACORN, SEEN, TUNNEL
      LOGICAL JOINED
      INTEGER ROLL
C
      IF (.NOT. JOINED(HERE, NUMBER)) THEN
         WRITE (6, 900)
         RETURN
      END IF
      HERE = NUMBER
      CALL BURN
      IF (HERE .EQ. STOAT) RETURN
      J = ROLL(9)
      IF (J .LE. 3) THEN
         J = TUNNEL(J, STOAT)
         IF (J .NE. 1 .AND. J .NE. HERE) STOAT = J
      END IF
      CALL LOOK
      IF (ACORN(HERE)) THEN
         ACORN(HERE) = .FALSE.
         HELD = HELD + 1
         WRITE (6, 910)
      ELSE IF (HERE .EQ. 1 .AND. HELD .GT. 0) THEN
         STORED = STORED + HELD
         HELD = 0
         WRITE (6, 920)
      END IF
  900 FORMAT ('No tunnel leads there from here.')
  910 FORMAT ('You find an acorn!')
  920 FORMAT ('You tuck your find under the moss.')
      END
C
      SUBROUTINE KNOCK(NUMBER)
      INTEGER HERE, STOAT, OIL, HELD, STORED, TURNS
      COMMON /PLAY/ HERE, STOAT, OIL, HELD, STORED, TURNS
      LOGICAL JOINED
      INTEGER ROLL
C
      IF (.NOT. JOINED(HERE, NUMBER)) THEN
         WRITE (6, 900)
         RETURN
      END IF
      CALL BURN
      IF (NUMBER .NE. STOAT) THEN
         WRITE (6, 910)
         RETURN
      END IF
   10 STOAT = ROLL(11) + 1
      IF (STOAT .EQ. HERE .OR. JOINED(HERE, STOAT)) GO TO 10
      WRITE (6, 920)
  900 FORMAT ('That burrow is out of earshot.')
  910 FORMAT ('Only an echo answers.')
  920 FORMAT ('Claws scrabble away into the dark.')
      END
C
      SUBROUTINE BURN
      INTEGER HERE, STOAT, OIL, HELD, STORED, TURNS
      COMMON /PLAY/ HERE, STOAT, OIL, HELD, STORED, TURNS
      TURNS = TURNS + 1
      OIL = OIL - 1
      IF (OIL .EQ. 6) WRITE (6, 900)
  900 FORMAT ('Your lamp begins to gutter.')
      END
C
      LOGICAL FUNCTION OVER()
      INTEGER HERE, STOAT, OIL, HELD, STORED, TURNS
      COMMON /PLAY/ HERE, STOAT, OIL, HELD, STORED, TURNS
      OVER = .TRUE.
      IF (STORED .EQ. 3) THEN
         WRITE (6, 900)
      ELSE IF (HERE .EQ. STOAT) THEN
         WRITE (6, 910)
      ELSE IF (OIL .EQ. 0) THEN
         WRITE (6, 920)
      ELSE
         OVER = .FALSE.
      END IF
  900 FORMAT (/ 'The larder is full. Let it snow: you have won.')
  910 FORMAT (/ 'Two bright eyes open. The stoat was at home.')
  920 FORMAT (/ 'The lamp goes out, and the way home with it.')
      END
