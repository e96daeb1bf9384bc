#!/usr/bin/env python3
"""Measures Trapdoor beside its peers, by CPU time with start-up included, and prints a table.

Each part runs only if its inputs and its peer are given.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

LOOP_IN_C = """main() { register i, j, s; s = 0;
for (i = 0; i < 2000; i++) for (j = 0; j < 2000; j++) s += i ^ j;
printf("%d\\n", s); }
"""
LOOP_IN_FORTRAN = """      k = 0
      do 10 i = 1, 1000
      do 10 j = 1, 1000
   10 k = mod(k + i + j, 9973)
      write(6, 20) k
   20 format(i6)
      end
"""
LOOP_OF_REALS = """      s = 0
      do 10 i = 1, 1000
      do 10 j = 1, 1000
   10 s = s * 0.5 + float(i) / float(j)
      write(6, 20) s
   20 format(f9.3)
      end
"""


@dataclass
class Job:
    command: list[str | Path]
    folder: Path | None = None
    keys: bytes = b""
    environment: dict[str, str] = field(default_factory=dict)

    def run(self) -> tuple[float, bytes]:
        """The CPU seconds, with those of any children, and the output."""
        with tempfile.TemporaryFile() as keys, tempfile.TemporaryFile() as output:
            keys.write(self.keys)
            keys.seek(0)
            environment = os.environ | self.environment
            process = subprocess.Popen(self.command, cwd=self.folder, env=environment, stdin=keys, stdout=output, stderr=subprocess.DEVNULL)
            _, _, usage = os.wait4(process.pid, 0)
            output.seek(0)
            return usage.ru_utime + usage.ru_stime, output.read()

    def best(self, runs: int) -> tuple[float, bytes]:
        return min(self.run() for _ in range(runs))


def row(work: str, ours: float, peer: str = "", theirs: float | None = None) -> str:
    comparison = f"{theirs * 1000:.0f} ms | {theirs / ours:.1f}" if theirs else " | "
    return f"| {work} | {ours * 1000:.1f} ms | {peer} | {comparison} |"


def for_cbmbasic(listing: str) -> str:
    """Its lines are short, so spaces outside strings have to go."""
    pieces = listing.split('"')
    pieces[::2] = [piece.replace(" ", "") for piece in pieces[::2]]
    return '"'.join(pieces)


def basic(options: argparse.Namespace, scratch: Path) -> Iterator[str]:
    ratios: dict[str, list[float]] = {}
    for program in sorted(options.programs.glob("*.bas")):
        ours, output = Job([options.trapdoor, "replay", program]).best(5 * options.runs)
        if output != program.with_suffix(".out").read_bytes():
            raise SystemExit(f"Trapdoor's result for {program} is wrong")
        compact = scratch / program.name
        compact.write_text(for_cbmbasic(program.read_text()))
        for name, command in [("cbmbasic", [options.cbmbasic, compact]), ("Apple //e emulator", [options.reference, "run", program])]:
            if command[0]:
                theirs, result = Job(command).best(options.runs)
                if result.split()[:1] == output.split()[:1]:
                    ratios.setdefault(name, []).append(theirs / ours)
                    yield row(program.stem, ours, name, theirs)
    for name, values in ratios.items():
        yield f"| geometric mean | | {name} | | {geometric_mean(values):.1f} |"


def games(options: argparse.Namespace) -> Iterator[str]:
    master = shlex.split((options.games / "ARGS").read_text())
    recordings = sorted(options.games.glob("*.keys"))[:: options.every]

    def total(*command: str | Path) -> float:
        return sum(Job([*command, *master, "--keys", keys.name], options.games).run()[0] for keys in recordings)

    yield row(f"{len(recordings)} Eamon games", total(options.trapdoor, "replay"), "Apple //e emulator", total(options.reference, "boot"))


def unix(options: argparse.Namespace, scratch: Path) -> Iterator[str]:
    # Apout writes to its root, so both get a copy.
    root = Path(shutil.copytree(options.unix, scratch / "root", symlinks=True))
    (root / "tmp").mkdir(exist_ok=True)
    (root / "loop.c").write_text(LOOP_IN_C)
    (root / "loop.f").write_text(LOOP_IN_FORTRAN)
    (root / "real.f").write_text(LOOP_OF_REALS)
    # Apout goes first, and leaves the programs in the root for the loops.
    scripts = {
        "V7 cc compiling": "cc -O -o cloop loop.c",
        "V7 f77 compiling": "f77 -o floop loop.f; f77 -o rloop real.f",
        "a loop from cc": "/cloop",
        "an integer loop from f77": "/floop",
        "a REAL loop from f77": "/rloop",
    }
    for work, script in scripts.items():
        (scratch / "script").write_text(script + "\n")
        shell = root / "bin/sh"
        peer = Job([options.apout, shell], root, script.encode() + b"\n", {"APOUT_ROOT": str(root)})
        theirs, expected = peer.best(options.runs)
        ours, output = Job([options.trapdoor, "replay", shell, "--root", root, "--keys", scratch / "script"]).best(options.runs)
        if output != expected:
            raise SystemExit(f"{work}: Trapdoor printed {output!r}, and Apout {expected!r}")
        yield row(work, ours, "Apout", theirs)


def table(options: argparse.Namespace, scratch: Path) -> Iterator[str]:
    yield "| work | Trapdoor | peer | its time | times as fast |"
    yield "| --- | --- | --- | --- | --- |"
    if options.programs:
        yield from basic(options, scratch)
    if options.games and options.reference:
        yield from games(options)
    if options.unix and options.apout:
        yield from unix(options, scratch)
    if options.dungeon:
        yield row("Dungeon, from source to first prompt", Job([options.trapdoor, "replay", options.dungeon]).best(options.runs)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    paths = {
        "trapdoor": "a release build",
        "programs": "a folder of NAME.bas, each with its transcript in NAME.out",
        "games": "a folder of Eamon key files, whose file ARGS names the Master",
        "unix": "the root of a Seventh Edition tree",
        "dungeon": "the folder of Dungeon's 1987 source",
        "cbmbasic": "mist64/cbmbasic",
        "reference": "an Apple //e emulator that takes `run PROGRAM` and `boot DISK --keys FILE`",
        "apout": "DoctorWkt/Apout",
    }
    for name, meaning in paths.items():
        parser.add_argument(f"--{name}", type=lambda path: Path(path).resolve(), required=name == "trapdoor", help=meaning)
    parser.add_argument("--runs", type=int, default=3, help="take the best of this many runs")
    parser.add_argument("--every", type=int, default=1, help="play only every Nth game")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for line in table(options, Path(scratch)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
