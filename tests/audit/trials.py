"""Repeats the audit under fresh run seeds, which takes too long for CI.

usage: trials.py WILT bugs|deep|sound RUNS
"""
import json
import subprocess
import sys

wilt, which, runs = sys.argv[1], sys.argv[2], int(sys.argv[3])


def report(*arguments):
    return json.loads(subprocess.run([wilt, *arguments, "--json", "-"], capture_output=True).stdout)


def is_caught(bug):
    deep = ["--deep"] if bug["deep"] else []
    check = report("audit", bug["name"], "--only", bug["check"], *deep)["checks"][0]
    if check["status"] != "fail":
        return False
    return subprocess.run(["bash", "-c", check["replay"]], capture_output=True).returncode == 1


targets = report("targets")["targets"]
wrong = 0
if which == "sound":
    sound = [t["name"] for t in targets if t["kind"] in ("core", "sound") and t["name"] != "wilt"]
    for run in range(runs):
        name = sound[run % len(sound)]
        result = report("audit", name, "--threat", "none" if name == "zoo:sound-integers" else "chosen-keys")
        wrong += result["verdict"] != "pass"
        print(name, result["run_seed"], result["verdict"], f"{result['seconds']:.1f} s", flush=True)
else:
    for bug in targets:
        if bug["kind"] == "bug" and bug["deep"] == (which == "deep"):
            caught = sum(is_caught(bug) for _ in range(runs))
            wrong += runs - caught
            print(bug["name"], f"caught and replayed in {caught} of {runs}", flush=True)
print(wrong, "wrong")
sys.exit(wrong > 0)
