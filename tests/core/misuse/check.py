#!/usr/bin/env python3
"""check.py COMPILER INCLUDE_DIR: compiles cases.cpp with no warning flags, and requires that the
compiler objects to exactly the lines that are marked `// warns` and `// refused`."""

import re
import subprocess
import sys
from pathlib import Path

CASES = Path(__file__).with_name("cases.cpp")


def marked(word: str) -> set[int]:
    lines = CASES.read_text().splitlines()
    return {number for number, line in enumerate(lines, 1) if line.endswith(f"// {word}")}


def check(word: str, flags: list[str], compiles: bool) -> bool:
    compiler, include = sys.argv[1:]
    if "clang" in Path(compiler).name:
        flags = [*flags, "-ferror-limit=0"]
    # As a system header, since an installed wilt is one, and compilers are quieter about those.
    command = [compiler, "-std=c++20", "-fsyntax-only", "-isystem", include, *flags, str(CASES)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    # An include is named without a column.
    named = {int(number) for number in re.findall(r"cases\.cpp:(\d+):\d", result.stderr)}
    if named == marked(word) and (result.returncode == 0) == compiles:
        return True
    print(result.stderr, f"wrong on lines {sorted(named ^ marked(word))}")
    return False


if __name__ == "__main__":
    results = [check("warns", [], True), check("refused", ["-DREFUSED", "-w"], False)]
    sys.exit(0 if all(results) else 1)
