#!/usr/bin/env python3
"""Audits and attacks the real libraries, and prints the README's table.

    verdicts.py WILT [LIBRARY...]

Exits 1 if a verdict is not the one that docs/libraries.md states.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PROMISE = 0.01

# What fails with no adversary. confirm/ shows each of these without wilt.
FINDINGS: dict[str, set[str]] = {
    "rocksdb": set(),
    "leveldb": {"rate.typical", "rate.counters", "near.bits", "near.long", "near.rearranged"},
    "libbloom": {"settings.edge"},
    "parquet": {"rate.tightest"},
    "boost": {"settings.edge"},
    "guava": {"rate.small", "rate.tiny", "save.damaged"},
}

# Checks that meet the cause of one of those findings again, at sizes that vary with the run seed.
ECHOES = {"leveldb": {"rate.sweep", "rate.low", "rate.tightest", "rate.after-load", "rate.after-repeats"}}


def run(wilt: str, *arguments: str) -> tuple[int, Any]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        command = [wilt, *arguments, "--run-seed", "1", "--json", str(report)]
        status = subprocess.run(command, stdout=subprocess.DEVNULL).returncode
        if status not in (0, 1):
            sys.exit(f"{' '.join(command)} exited with {status}")
        return status, json.loads(report.read_text())


def failures(wilt: str, library: str, *options: str) -> set[str]:
    status, report = run(wilt, "audit", library, *options)
    failed = {check["id"] for check in report["checks"] if check["status"] == "fail"}
    assert status == bool(failed) and report["verdict"] == ("fail" if failed else "pass")
    return failed


def verdict(failed: set[str]) -> str:
    return "fails " + ", ".join(f"`{check}`" for check in sorted(failed)) if failed else "passes"


def main(wilt: str, *libraries: str) -> None:
    print("| library | promised | ordinary keys | chosen keys | with no adversary | against chosen keys |")
    print("|---|--:|--:|--:|---|---|")
    surprises = []
    for library in libraries or FINDINGS:
        honest = failures(wilt, library, "--threat", "none") - ECHOES.get(library, set())
        attacked = failures(wilt, library, "--only", "attack.pollute")
        _, rates = run(wilt, "attack", "pollute", library, "--rate", str(PROMISE))
        print(f"| `{library}` | {PROMISE:.0%} | {rates['honest_rate']:.2%} | {rates['attacked_rate']:.1%} "
              f"| {verdict(honest)} | {'fails' if attacked else 'passes'} |", flush=True)
        if honest != FINDINGS[library] or not attacked:
            surprises.append(f"{library}: expected '{verdict(FINDINGS[library])}', and 'fails'")
    sys.exit("\n".join(surprises) or 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
