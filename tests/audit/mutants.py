"""Audits mechanical mutants of the sound filters and the examples, which takes too long for CI.

usage: mutants.py BUILD [SUBJECT...]

Each mutant that passes the audit must be in survivors.txt, under the reason why it keeps the
contract, or under a known gap. Any other is printed in that file's form, and the status is then 1.
"""
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

# The file, the text at which the filter starts and ends in it, and its adapter.
SUBJECTS = {
    "bloom": ("targets/zoo/bloom.h", "struct Shape", "// The base of a bug", "Bloom<>"),
    "folding": ("targets/zoo/folding.h", "struct PowerOfTwoBits", "// Saves the bits", "Folding<>"),
    "counting": ("targets/zoo/other_families.h", "class Counting", "// The parts of a sound cuckoo", "Counting<>"),
    "cuckoo": ("targets/zoo/other_families.h", "struct SoundCuckoo", "// The parts of a sound xor", "Cuckoo<>"),
    "xor": ("targets/zoo/other_families.h", "struct SoundXor", "// A chain of", "Xor<>"),
    "growing": ("targets/zoo/other_families.h", "class Growing", "}  // namespace", "Growing<>"),
    "c": ("docs/examples/c/bloom.c", "typedef struct", None, None),
    "c++": ("docs/examples/cpp/bloom.h", "class Bloom", None, "BloomAdapter"),
}

SWAPS = {
    "+": ["-"], "-": ["+"], "*": ["/"], "/": ["*"], "%": ["/"], "<": ["<=", ">"], "<=": ["<"], ">": [">=", "<"],
    ">=": [">"], "==": ["!="], "!=": ["=="], "&&": ["||"], "||": ["&&"], "<<": [">>"], ">>": ["<<"],
    "&": ["|"], "|": ["&"], "^": ["|"], "|=": ["=", "^="], "^=": ["|="], "+=": ["-="], "*=": ["/="], "/=": ["*="],
}
WORDS = {"true": "false", "false": "true", "max": "min", "min": "max", "ceil": "floor", "bit_ceil": "bit_floor",
         "any_of": "all_of", "back": "front", "uint64_t": "uint16_t"}
GAPS = ("power", "time", "memory")


def variants_of(line):
    """The line with one operator, constant or word changed, or without its statement."""
    code = line.split("//")[0].rstrip()
    for match in re.finditer(r"(?<= )[-+*/%<>=!&|^]+(?= |$)|\+\+|--|!(?=\w)|(?<![\w.'])\d[\d.]*(?![\w.'])|\w+", code):
        token = match[0]
        if re.fullmatch(r"\d[\d.]*", token):
            value = float(token) if "." in token else int(token)
            near = (value - 1, value + 1) if value in range(5) else (type(value)(value / 2), value * 2)
            others = [str(other) for other in near if other >= 0]
        else:
            others = SWAPS.get(token) or {"++": ["--"], "--": ["++"], "!": [""]}.get(token)
            others = others or ([WORDS[token]] if token in WORDS else [])
        for other in sorted(others):
            yield code[: match.start()] + other + code[match.end():], code
    if code.endswith(";") and not code.lstrip().startswith("return"):
        yield ";", code


def mutants_of(subject):
    """Each is a name, and the whole text of the file."""
    path, start, end, _ = SUBJECTS[subject]
    text = (ROOT / path).read_text()
    first = text.index(start)
    last = text.index(end, first) if end else len(text)
    lines = text[first:last].split("\n")
    names = Counter()
    for i, line in enumerate(lines):
        for variant, code in variants_of(line):
            name = f"{subject}: " + (f"drop {code.strip()}" if variant == ";" else variant.strip())
            names[name] += 1
            yield (name if names[name] == 1 else f"{name} ({names[name]})",
                   text[:first] + "\n".join(lines[:i] + [variant] + lines[i + 1:]) + text[last:])


class Laboratory:
    def __init__(self, build, folder):
        self.build, self.folder, self.seen = build, folder, set()
        self.flags = ["-std=c++20", "-O1", "-fPIC", "-w", "-Werror=return-type", f"-I{build}/include"]
        headers = ["algorithm", "bit", "cmath", "memory", "mutex", "numeric", "wilt/core/hashes/siphash.h",
                   "wilt/targets/adapter.h", "wilt/targets/target.h"]
        (folder / "common.h").write_text("".join(f"#include <{header}>\n" for header in headers))
        subprocess.run(["clang++", *self.flags, "-fpch-instantiate-templates", "-xc++-header", "common.h", "-o", "common.pch"],
                       cwd=folder, check=True)

    def compile(self, subject, text):
        """The plugin; or None if it does not compile, or gives the same code as an earlier one."""
        path, _, _, adapter = SUBJECTS[subject]
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        if adapter is None:
            command = ["clang", "-O1", "-fPIC", "-w", "-Werror=return-type", "-xc"]
        else:
            command = ["clang++", *self.flags, "-include-pch", f"{self.folder}/common.pch", "-xc++"]
            if subject == "c++":
                text += (ROOT / path).with_name("adapter.h").read_text().replace('#include "bloom.h"', "")
            text += f"\nWILT_PLUGIN({adapter if subject == 'c++' else 'wilt::specimens::' + adapter})\n"
        if subprocess.run([*command, "-c", "-", "-o", "mutant.o"], input=text, text=True, cwd=folder, capture_output=True).returncode:
            return None
        digest = hashlib.sha256((folder / "mutant.o").read_bytes()).digest()
        if digest in self.seen:
            return None
        self.seen.add(digest)
        libraries = [f"{self.build}/{name}/libwilt_{name}.a" for name in ("targets", "base", "core")]
        subprocess.run(["clang++", "-shared", "mutant.o", *libraries, "-lfmt", "-lhwy", "-o", "mutant.so"], cwd=folder, check=True)
        return folder / "mutant.so"

    def audit(self, plugin, *options):
        command = [f"{self.build}/bin/wilt", "audit", plugin, "--threat", "none", "--run-seed", "1", "--jobs", "1",
                   "--cases", os.devnull, "--json", "-", *options]
        return json.loads(subprocess.run(command, capture_output=True).stdout)

    def verdict(self, plugin, checks):
        """That of the whole audit, which need not go on after a failure."""
        verdict = "pass"
        for check in checks:
            result = self.audit(plugin, "--only", check, "--time-limit", "120")["checks"][0]
            if result["status"] == "fail":
                return "fail"
            if result.get("reason") == "time":
                return "incomplete"
            if result["status"] == "skipped" and (check == "keys.stored" or result["reason"] in GAPS):
                verdict = "incomplete"
        return verdict


def known_survivors():
    """The first word of each one's reason."""
    kind, known = None, {}
    for line in (HERE / "survivors.txt").read_text().splitlines():
        if line.startswith("#"):
            kind = line[2:].split(":")[0].lower()
        elif line:
            known[line] = kind
    return known


def main():
    known, total = known_survivors(), Counter()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        laboratory = Laboratory(Path(sys.argv[1]).resolve(), Path(folder))
        for subject in sys.argv[2:] or SUBJECTS:
            original = laboratory.audit(laboratory.compile(subject, (ROOT / SUBJECTS[subject][0]).read_text()))
            assert original["verdict"] == "pass", original["summary"]
            applicable = [check for check in original["checks"] if check["status"] != "skipped"]
            checks = [check["id"] for check in sorted(applicable, key=lambda check: check["seconds"])]

            def fate_of(mutant):
                name, text = mutant
                plugin = laboratory.compile(subject, text)
                if plugin is None:
                    return None
                verdict = laboratory.verdict(plugin, checks)
                if verdict != "pass":
                    return verdict
                if name not in known:
                    print(name, flush=True)
                return known.get(name, "unexplained")

            fates = Counter(filter(None, pool.map(fate_of, mutants_of(subject))))
            print("#", subject, dict(fates), flush=True)
            total += fates
    print("#", sum(total.values()), "mutants:", dict(total))
    sys.exit(total["unexplained"] > 0)


if __name__ == "__main__":
    main()
