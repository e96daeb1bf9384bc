"""Random Integer BASIC programs that end, for comparing two implementations.

That language cannot trap an error, so the keys go on with GOTO at later lines. They also answer
INPUT, give commands, and type damaged lines, which are then listed. The last line prints a
checksum of the variables as they lie in memory.
"""

import random
from collections.abc import Callable

from random_program import Case

NUMBERS = ["A", "B", "C", "X1", "WOOD", "TOTAL", "LONGERNUMBER"]
ARRAYS = ["N", "Q2"]
STRINGS = ["A$", "B$", "LINE$"]
LOOPS = ["I", "J", "K"]
CONSTANTS = ["0", "1", "2", "3", "7", "10", "100", "181", "255", "256", "007", "16384", "32767", "(-32767-1)"]
WORDS = ["", "A", "AB", "RUG", "hello, you", "12", " X ", "A:B", "THE QUICK BROWN FOX JUMPS OVER"]
OPERATORS = ["+", "-", "*", "/", " MOD ", "+", "-", "=", "#", "<>", "<", ">", "<=", ">=", " AND ", " OR "]
# The cursor, the colour, LOMEM to RND's seed, the program's and the variables' ends, the tables' counts, and the running line.
WATCHED = [32, 33, 34, 35, 36, 37, 48, *range(74, 80), *range(202, 206), 220, 221, 251, 252]
REPLIES = ["1", "-5", "+7", "1,2", "3,4,5", " 1 2", "40000", "X", "", "1,", "RUG", "a,b", "A VERY LONG REPLY INDEED, AND MORE"]
SCRAPS = ["(", ")", ",", ";", ":", '"', "$", "=", "#", "-", " ", "1", "A", "TO", "AT", "OR", "NOT", "THEN", "LEN(", "REM", "99999"]
SUBROUTINES = [800, 810, 820]
FIRST_LINE = 100
LAST_LINE = 700
# Memory starts as the last program left it, and DIM clears nothing.
OPENING = [
    "1 FOR I=2054 TO 2500:POKE I,0:NEXT I",
    "2 DIM N(8),Q2(3),A$(40),B$(12),LINE$(5):A$=\"TRAPDOOR\":B$=\"CELLAR\":LINE$=\"UP\":A=3:B=-2:C=40",
]
CLOSING = [
    f"{LAST_LINE} NOTRACE:S=0:FOR Z=2048 TO 2047+(PEEK(204)+256*PEEK(205)-2048) MOD 400:S=(S*3+PEEK(Z)) MOD 9973",
    f"{LAST_LINE + 1} IF Z MOD 100=0 THEN PRINT S:NEXT Z:PRINT S:END",
]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.line = FIRST_LINE
        self.last_line = FIRST_LINE + 10 * self.random.randint(4, 24)

    def pick(self, *makers: Callable[[], str]) -> str:
        return self.random.choice(makers)()

    def one_of(self, texts: list[str]) -> str:
        return self.random.choice(texts)

    def between(self, low: int, high: int) -> str:
        """Usually a number in the range."""
        roll = self.random.random()
        if roll < 0.05:
            return self.number(1)
        if roll < 0.08:
            return str(self.random.choice([low - 1, high + 1]))
        return str(self.random.randint(low, high)) if roll < 0.9 else f"{low}+RND({high - low + 1})"

    def variable(self) -> str:
        return self.pick(
            lambda: self.one_of(NUMBERS),
            lambda: self.one_of(NUMBERS),
            lambda: f"{self.one_of(ARRAYS)}({self.between(0, 3)})",
        )

    def number(self, depth: int = 2) -> str:
        if depth == 0:
            return self.pick(lambda: self.one_of(CONSTANTS), lambda: str(self.random.randint(1, 20)), lambda: self.one_of(NUMBERS + LOOPS))
        inner = depth - 1
        return self.pick(
            lambda: self.number(0),
            self.variable,
            lambda: self.number(inner) + self.one_of(OPERATORS) + self.number(inner),
            lambda: self.number(inner) + self.one_of(OPERATORS) + self.number(inner),
            lambda: f"({self.number(inner)}{self.one_of(OPERATORS + ['^'])}{self.number(0)})",
            lambda: self.one_of(["-", "+", "NOT "]) + self.number(inner),
            lambda: f"{self.one_of(['ABS', 'SGN', 'RND'])}({self.number(inner)})",
            lambda: f"{self.one_of(['LEN', 'ASC'])}({self.string()})",
            lambda: f"({self.string()}{self.one_of(['=', '#'])}{self.string()})",
            lambda: f"PEEK({self.random.choice(WATCHED)})",
        )

    def string(self) -> str:
        return self.pick(
            lambda: f'"{self.one_of(WORDS)}"',
            lambda: self.one_of(STRINGS + ["U$"]),
            lambda: self.one_of(STRINGS),
            lambda: f"{self.one_of(STRINGS)}({self.between(1, 2)})",
            lambda: f"{self.one_of(STRINGS)}({self.between(1, 2)},{self.between(1, 3)})",
        )

    def string_variable(self) -> str:
        name = self.one_of(STRINGS + ["A$", "A$", "U$"])
        return self.pick(lambda: name, lambda: f"{name}({self.between(1, 3)})", lambda: f"{name}(LEN({name})+1)")

    def print_statement(self) -> str:
        items = [self.pick(self.number, self.string) for _ in range(self.random.randint(0, 4))]
        text = "".join(item + self.one_of([";", ";", ",", ",", ",,", ";,"]) for item in items)
        return "PRINT " + (text.rstrip(";,") if self.random.random() < 0.7 else text)

    def input_statement(self) -> str:
        prompt = [f'"{self.one_of(WORDS)}"'] * self.random.randint(0, 1)
        return "INPUT " + ",".join(prompt + [self.pick(self.variable, self.string_variable) for _ in range(self.random.randint(1, 3))])

    def later_line(self) -> str:
        return str(self.random.randrange(self.line + 10, self.last_line + 30, 10))

    def drawing(self) -> str:
        return self.pick(
            lambda: f"COLOR={self.between(0, 20)}",
            lambda: f"PLOT {self.between(0, 39)},{self.between(0, 47)}",
            lambda: f"HLIN {self.between(0, 15)},{self.between(12, 39)} AT {self.between(0, 47)}",
            lambda: f"VLIN {self.between(0, 15)},{self.between(12, 47)} AT {self.between(0, 39)}",
            lambda: f"PRINT SCRN({self.between(0, 39)},{self.between(6, 47)})",
            lambda: self.one_of(["GR", "TEXT", "CALL -936", "CALL -868", "CALL -958", "CALL -922", "POKE 50,63", "POKE 50,255"]),
            lambda: f"TAB {self.between(1, 60)}",
            lambda: f"VTAB {self.between(1, 24)}",
        )

    def simple_statement(self) -> str:
        """One that can also be a command."""
        return self.pick(
            self.print_statement,
            self.print_statement,
            lambda: f"{self.one_of(['', '', 'LET '])}{self.variable()}={self.number()}",
            lambda: f"{self.string_variable()}={self.string()}",
            self.drawing,
            lambda: self.pick(
                lambda: f"POKE {self.random.randint(768, 775)},{self.between(0, 255)}",
                lambda: f"DIM {self.one_of(['D', 'E$', 'N', 'A'])}({self.random.randint(-1, 9)})",
                lambda: f"{self.one_of(['DSP', 'DSP', 'NODSP'])} {self.one_of(NUMBERS + ARRAYS + STRINGS + LOOPS)}",
                lambda: self.one_of(["TRACE", "NOTRACE", "POP"]),
                lambda: f"LIST {self.line}{self.one_of(['', ',' + self.later_line()])}",
            ),
        )

    def statement(self) -> str:
        return self.pick(
            *[self.simple_statement] * 6,
            lambda: f"IF ({self.number()}) THEN {self.pick(self.statement, self.statement, self.later_line)}",
            lambda: f"IF {self.string()}={self.string()} THEN {self.statement()}",
            lambda: self.pick(
                lambda: f"GOTO {self.later_line()}",
                lambda: f"GOSUB 800+10*{self.random.randint(0, 3)}",
                lambda: f"GOSUB {self.random.choice(SUBROUTINES)}",
                self.input_statement,
                self.input_statement,
            ),
            lambda: self.pick(self.for_statement, lambda: "NEXT " + ",".join(self.random.sample(LOOPS, self.random.randint(1, 2)))),
        )

    def for_statement(self, variable: str = "") -> str:
        start = self.random.choice([-2, 0, 1, 1, 3, 32765])
        step = self.one_of(["", "", " STEP 2", " STEP -1", " STEP -3"])
        return f"FOR {variable or self.one_of(LOOPS)}={start} TO {min(start + self.random.randint(-2, 3), 32767)}{step}"

    def statements(self) -> str:
        """Short enough that the text and its tokens fit the input buffer together."""
        while True:
            parts = [self.statement() for _ in range(self.random.randint(1, 3))]
            if self.random.random() < 0.2:
                variable = self.one_of(LOOPS)
                parts = [self.for_statement(variable), *parts, f"NEXT {variable}"]
            if self.random.random() < 0.1:
                parts.append(f"REM {self.one_of(WORDS)}".strip())
            if len(text := ":".join(parts)) <= 95:
                return text

    def damaged(self, text: str) -> str:
        for _ in range(self.random.randint(0, 2)):
            at = self.random.randrange(len(text) + 1)
            text = text[:at] + self.one_of(SCRAPS + ["", ""]) + text[at + self.random.randint(0, 2):]
        return text

    def typing(self) -> str:
        return self.pick(
            lambda: self.one_of(REPLIES),
            lambda: self.one_of(REPLIES[:5]),
            self.simple_statement,
            lambda: self.damaged(self.pick(self.print_statement, lambda: f"A={self.number()}")),
        )

    def editing(self) -> str:
        """This moves the program, so it comes after all that could go back to a loop or a GOSUB."""
        number = self.random.randrange(2000, 2050, 10)
        return self.pick(
            *[lambda: f"{number} {self.damaged(self.statements())}\nLIST {number}"] * 3,
            lambda: self.one_of([f"DEL {number}", f"DEL {number},2030", "LIST 2000,3000", "AUTO 2000,5\nREM\nEND\n\x18MAN"]),
        )

    def case(self) -> Case:
        lines = list(OPENING)
        for line in range(FIRST_LINE, self.last_line + 10, 10):
            self.line = line
            lines.append(f"{self.line} {self.statements()}")
        lines += CLOSING
        lines += [f"{number} {self.short(self.simple_statement)}:RETURN" for number in SUBROUTINES]
        keys = []
        for line in range(FIRST_LINE + 10, self.last_line + 10, 20):
            self.line = line
            keys += [self.short(self.typing) for _ in range(self.random.randint(0, 2))] + ["1,2", f"GOTO {self.line}"]
        keys += ["1", "\x03", f"GOTO {LAST_LINE}", *(self.editing() for _ in range(4)), "PRINT PEEK(202)"]
        return Case("\n".join(lines) + "\n", "\n".join(keys) + "\n")

    def short(self, maker: Callable[[], str]) -> str:
        while len(text := maker()) > 95:
            pass
        return text
