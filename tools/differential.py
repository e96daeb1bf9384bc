#!/usr/bin/env python3
"""Runs random BASIC programs on Trapdoor and on an Apple //e emulator, and keeps those that differ."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import random_integer
import random_program

# A program that the emulator does not finish in an emulated minute has crashed or hung it.
MOST_CYCLES = 60_000_000
MOST_SECONDS = 20
GENERATORS: dict[str, type[random_program.Generator | random_integer.Generator]] = {
    "applesoft": random_program.Generator,
    "integer": random_integer.Generator,
}


def transcript(command: list[str]) -> tuple[bool, bytes]:
    try:
        done = subprocess.run(command, capture_output=True, check=False, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        return False, b""
    return done.returncode == 0, done.stdout


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trapdoor", required=True, help="the binary to test")
    parser.add_argument("--reference", required=True, help="an emulator that takes `run PROGRAM --keys FILE --max-cycles N`, or for Integer BASIC `PROGRAM KEYS`")
    parser.add_argument("--basic", choices=GENERATORS, default="applesoft")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--keep", type=Path, required=True, help="the folder for programs that differ")
    arguments = parser.parse_args()
    arguments.keep.mkdir(parents=True, exist_ok=True)

    differing = unfinished = 0
    with tempfile.TemporaryDirectory() as folder:
        listing, keys = Path(folder, "program.bas"), Path(folder, "program.keys")
        for seed in range(arguments.first, arguments.first + arguments.count):
            case = GENERATORS[arguments.basic](seed).case()
            listing.write_text(case.listing)
            keys.write_text(case.keys)
            shared = [str(listing), "--keys", str(keys)]
            if arguments.basic == "integer":
                recording = [str(listing), str(keys)]
            else:
                shared += ["--screen"] if seed % 10 == 0 else []
                recording = ["run", *shared, "--max-cycles", str(MOST_CYCLES)]
            finished, expected = transcript([arguments.reference, *recording])
            if not finished:
                unfinished += 1
                continue
            finished, actual = transcript([arguments.trapdoor, "replay", *shared, "--basic", arguments.basic, "--max-steps", "1000000"])
            if not finished or actual != expected:
                differing += 1
                for suffix, content in [("bas", case.listing.encode()), ("keys", case.keys.encode()), ("out", expected), ("got", actual)]:
                    (arguments.keep / f"{seed}.{suffix}").write_bytes(content)
    print(f"{arguments.count} programs: {differing} differ, {unfinished} did not end on the reference")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
