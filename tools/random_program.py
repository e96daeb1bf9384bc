"""Random Applesoft programs that end, for comparing two implementations.

A program traps its errors, prints the code and line of each, and goes on at the next line. It ends
by printing checksums of its variables and strings as they lie in memory.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass

REALS = ["A", "B", "C", "X1", "WOOD", "WOLF", "U"]
INTEGERS = ["A%", "N%"]
STRINGS = ["A$", "B$", "S$", "U$"]
LOOPS = ["I", "J", "K"]
CONSTANTS = ["0", "1", "2", "3", "5", "10", ".5", ".1", "255", "256", "32767", "32768", "65536", "1E10", "1E38", "1E-38", "16777217", "."]
WORDS = ["", "A", "AB", "RUG", "hello, you", "12", "-3.5E2", " X ", "A:B", "THE QUICK BROWN FOX JUMPS OVER"]
RELATIONS = ["=", "<", ">", "<=", ">=", "<>", "><", "=<", "=>"]
FUNCTIONS = ["INT", "ABS", "SGN", "SQR", "LOG", "EXP", "SIN", "COS", "TAN", "ATN", "RND"]
# The cursor, Applesoft's pointers, RND's seed and the ONERR bytes.
WATCHED = [36, 37, 40, 41, 82, *range(105, 113), 117, 121, 122, 123, 125, 126, 129, 130, 131, 133, 184, *range(201, 206), 218, 222]
FILES = ["F", "G", "DATA FILE"]
FIRST_LINE = 100
SUBROUTINES = [800, 810, 820]


@dataclass
class Case:
    listing: str
    keys: str


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.line = FIRST_LINE
        self.last_line = FIRST_LINE + 10 * self.random.randint(4, 24)

    def pick(self, *makers: Callable[[], str]) -> str:
        return self.random.choice(makers)()

    def one_of(self, texts: list[str]) -> str:
        return self.random.choice(texts)

    def up_to(self, limit: int) -> str:
        return str(self.random.randint(0, limit))

    def small(self, limit: int = 6) -> str:
        """Usually a whole number in range."""
        roll = self.random.random()
        return self.up_to(limit) if roll < 0.8 else f"RND(1)*{limit}" if roll < 0.93 else self.number(1)

    def numeric_variable(self) -> str:
        return self.pick(
            lambda: self.one_of(REALS),
            lambda: self.one_of(REALS + INTEGERS),
            lambda: f"{self.one_of(['A', 'Q%'])}({self.small(11)})",
            lambda: f"M({self.small(3)},{self.small(3)})",
        )

    def string_variable(self) -> str:
        return self.one_of(STRINGS) if self.random.random() < 0.75 else f"W$({self.small(11)})"

    def number(self, depth: int = 3) -> str:
        if depth == 0 or self.random.random() < 0.2:
            return self.pick(
                lambda: self.one_of(CONSTANTS),
                lambda: self.up_to(20),
                lambda: f"{self.random.uniform(0, 1000):.{self.up_to(8)}f}",
                lambda: self.one_of(REALS + INTEGERS + LOOPS),
            )
        inner = depth - 1
        return self.pick(
            lambda: self.number(inner) + self.one_of(list("+-*/")) + self.number(inner),
            lambda: self.number(inner) + self.one_of(list("+-*/^")) + self.number(inner),
            lambda: self.number(inner) + self.one_of(RELATIONS + [" AND ", " OR "]) + self.number(inner),
            lambda: f"({self.string(inner)}{self.one_of(RELATIONS)}{self.string(inner)})",
            lambda: f"{self.one_of(['', '-', 'NOT '])}({self.number(inner)})",
            lambda: self.one_of(["-", "+", "NOT "]) + self.number(inner),
            lambda: f"{self.one_of(FUNCTIONS + ['FN F', 'FN G'])}({self.number(inner)})",
            lambda: f"{self.one_of(['LEN', 'ASC', 'VAL'])}({self.string(inner)})",
            lambda: self.one_of([f"PEEK({self.random.choice(WATCHED)})", "POS(0)", "FRE(0)"]),
            self.numeric_variable,
        )

    def string(self, depth: int = 3) -> str:
        if depth == 0 or self.random.random() < 0.3:
            return self.pick(lambda: f'"{self.one_of(WORDS)}"', self.string_variable)
        inner = depth - 1
        return self.pick(
            lambda: f"{self.string(inner)}+{self.string(inner)}",
            lambda: f"{self.one_of(['LEFT$', 'RIGHT$', 'MID$'])}({self.string(inner)},{self.small()})",
            lambda: f"MID$({self.string(inner)},{self.small()},{self.small()})",
            lambda: f"STR$({self.number(inner)})",
            lambda: f"CHR$(32+{self.up_to(94)})",
        )

    def later_line(self) -> str:
        """Jumps go forward only, sometimes to a line that is not there."""
        return str(self.random.randrange(self.line + 10, self.last_line + 20, 10) + (self.random.random() < 0.03))

    def print_items(self) -> str:
        def item() -> str:
            spacing = f"{self.one_of(['TAB(', 'SPC('])}{self.small(45)})"
            return self.pick(self.number, self.number, self.string, self.string, lambda: spacing)

        items = [item() + self.one_of([";", ";", ","]) for _ in range(self.random.randint(0, 2))]
        return "".join(items) + item() + self.one_of(["", "", "", ";"])

    def targets(self) -> str:
        return ",".join(self.pick(self.numeric_variable, self.string_variable) for _ in range(self.random.randint(1, 2)))

    def loop(self) -> str:
        variable, body = self.one_of(LOOPS), self.simple()
        limits = self.one_of(["1 TO 3", "3 TO 1 STEP -1", "0 TO 1 STEP .3", "2 TO 1", "1 TO 30"])
        return f"FOR {variable}={limits}:{body}" + self.one_of([":NEXT", f":NEXT {variable}", ""])

    def control(self) -> str:
        return self.pick(
            self.loop,
            lambda: f"IF {self.pick(self.number, self.number, self.string)} THEN {self.pick(self.simple, self.later_line)}",
            lambda: f"GOTO {self.later_line()}",
            lambda: f"GOSUB {self.random.choice(SUBROUTINES)}",
            lambda: f"ON {self.small(3)} GOTO {self.later_line()},{self.later_line()}",
            lambda: f"ON {self.small(3)} GOSUB 800,810,820",
            lambda: self.one_of(["NEXT", "NEXT I", "NEXT J,I", "POP", "RETURN"]),
        )

    def disk(self) -> str:
        name = self.one_of(FILES)
        record = self.one_of(["", "", f",R{self.up_to(3)}", f",R{self.up_to(3)},B{self.up_to(9)}"])

        def command(text: str) -> str:
            return f'PRINT D$"{text}"'

        opened = command(f"OPEN {name}" + self.one_of(["", ",L20"]))
        return "PRINT:" + self.pick(
            lambda: f"{opened}:{command(f'WRITE {name}{record}')}:PRINT {self.print_items()}:PRINT:PRINT D$",
            lambda: f"{command(f'APPEND {name}')}:{command(f'WRITE {name}')}:PRINT {self.string()}:{command('CLOSE')}",
            lambda: f"{opened}:{command(f'READ {name}{record}')}:{self.one_of(['INPUT', 'GET'])} {self.targets()}:PRINT:PRINT D$",
            lambda: command(f"{self.one_of(['DELETE', 'CLOSE', 'LOCK', 'UNLOCK', 'VERIFY', 'READ', 'WRITE', 'OPEN'])} {name}"),
            lambda: command(self.one_of([f"RENAME {name},G", f"POSITION {name},R1", "CLOSE", "MON C,I,O", "NOMON C,I,O", "OPEN F,L0"])),
            lambda: command(self.one_of([f"BSAVE {name},A768,L{self.up_to(300)}", f"BLOAD {name}", f"SAVE {name}"])),
            lambda: f"{command('CLOSE')}:{command('CATALOG')}",
        )

    def simple(self) -> str:
        return self.pick(
            lambda: f"{self.numeric_variable()}={self.number()}",
            lambda: f"{self.string_variable()}={self.string()}",
            lambda: f"PRINT {self.print_items()}",
        )

    def rare(self) -> str:
        return self.pick(
            lambda: f"DIM {self.one_of(['A', 'Q%', 'W$', 'M'])}({self.small(30)}{self.one_of(['', ',3'])})",
            lambda: f"DEF FN {self.one_of(['F', 'G'])}({self.one_of(REALS)})={self.number(2)}",
            lambda: f"{self.one_of(['READ', 'READ', 'INPUT', 'GET'])} {self.targets()}",
            lambda: f"POKE {768 + self.random.randint(0, 99)},{self.small(255)}",
            lambda: f"POKE {self.one_of(['36', '37'])},{self.up_to(23)}",
            lambda: f"{self.one_of(['HTAB', 'VTAB'])} {self.small(25)}",
            lambda: self.one_of(["HOME", "INVERSE", "FLASH", "NORMAL", "RESTORE", "TEXT", "CALL -868", "CALL -958", f"LIST {self.line}"]),
        )

    def statement(self) -> str:
        text = self.pick(self.simple, self.simple, self.simple, self.control, self.control, self.rare, self.rare, self.disk)
        if self.random.random() < 0.04 and "POKE" not in text and "CALL" not in text and "GOTO" not in text and "THEN" not in text:
            place = self.random.randrange(len(text))
            text = text[:place] + self.one_of(["", "(", ")", ",", "=", "$", "+", ";"]) + text[place + 1 :]
        return text

    def statements(self) -> str:
        while True:
            text = ":".join(self.statement() for _ in range(self.random.randint(1, 3)))
            if len(text) < 220:
                return text

    def subroutine(self) -> str:
        """An Apple takes no line longer than 239 characters."""
        while True:
            text = f"{self.simple()}:{self.one_of(['RETURN', 'RETURN', 'POP:GOTO 910', self.loop() + ':RETURN'])}"
            if len(text) < 236:
                return text

    def case(self) -> Case:
        body = range(FIRST_LINE, self.last_line + 10, 10)
        # A small heap makes for frequent garbage collection.
        room = self.one_of(["", f"LOMEM:{38400 - self.random.randint(400, 900)}:"])
        rows = [f"10 {room}D$=CHR$(4):Z=0:ZE=0:ZL=0:ZS=0:ZT=0:ONERR GOTO 900"]
        for self.line in body:
            rows.append(f"{self.line} ZL={(self.line - FIRST_LINE) // 10 + 1}:{self.statements()}")
        rows.append(f"{self.last_line + 10} GOTO 950")
        rows += [f"{line} {self.subroutine()}" for line in SUBROUTINES]
        rows += [
            '830 GOTO 910:DATA 1,-2.5,"A,B", C D ,,3E2',
            '900 CALL -3288:ZT=PEEK(82):POKE 82,85:POKE 83,82:ZE=ZE+1:IF ZE>30 THEN END',
            '905 PRINT:PRINT D$:PRINT "E"PEEK(222)"@"PEEK(218)+256*PEEK(219)" "ZT',
            f"910 ZE=ZE+1:IF ZE<30 THEN ON ZL GOTO {','.join(str(line) for line in body[1:])}",
            "950 POKE 216,0:PRINT:PRINT D$:NORMAL:FOR Z=105 TO 112:PRINT PEEK(Z)\" \";:NEXT",
            "955 ZE=PEEK(105)+256*PEEK(106)+42:ZL=PEEK(109)+256*PEEK(110)-1:IF ZL>ZE+300 THEN ZL=ZE+300",
            "960 FOR Z=ZE TO ZL:ZS=ZS+PEEK(Z)*Z:NEXT:PRINT ZS",
            "970 PRINT A$;B$;S$;FRE(0)",
        ]
        replies = [self.one_of(WORDS + CONSTANTS + ["1,2", '"A,B",3']) for _ in range(5)]
        return Case("\n".join(rows) + "\n", "\n".join(replies) + "\n")
