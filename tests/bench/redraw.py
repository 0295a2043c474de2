#!/usr/bin/env python3
"""Redraws the figures in the core's pages.

redraw.py        reruns each `$ wilt` command in docs/designs.md, which also draws its plots
redraw.py FILE   copies the tables in the benchmark's JSON into docs/speed.md
"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def rerun(block: re.Match[str]) -> str:
    print(block[1], flush=True)
    path = f"{ROOT}/build/release/bin:{os.environ['PATH']}"
    output = subprocess.check_output(
        block[1], shell=True, cwd=ROOT, env={**os.environ, "PATH": path}, text=True
    )
    return f"```console\n$ {block[1]}\n{output}```"


def main() -> None:
    if len(sys.argv) == 1:
        page = ROOT / "docs/designs.md"
        text = re.sub(r"```console\n\$ ((?:.*\\\n)*.*)\n[^`]*```", rerun, page.read_text())
    else:
        page = ROOT / "docs/speed.md"
        tables: dict[str, str] = json.loads(Path(sys.argv[1]).read_text())["tables"]
        text = re.sub(
            r"<!-- (.+) -->\n((?:\|.*\n)*)",
            lambda old: f"<!-- {old[1]} -->\n{tables.get(old[1], old[2])}",
            page.read_text(),
        )
    page.write_text(text)


if __name__ == "__main__":
    main()
