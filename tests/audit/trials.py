"""Repeats the audit under fresh run seeds, which takes too long for CI.

usage: trials.py WILT bugs|deep|sound|busy RUNS [TARGET...]
"""
import json
import os
import signal
import subprocess
import sys
import time

wilt, which, runs = sys.argv[1], sys.argv[2], int(sys.argv[3])


def report(*arguments):
    return json.loads(subprocess.run([wilt, *arguments, "--json", "-"], capture_output=True).stdout)


def is_caught(bug):
    """As one finding of the default audit, which its replay command shows again."""
    options = bug["arguments"].split() + ["--cases", os.devnull]
    if bug["deep"]:
        options += ["--deep", "--only", bug["check"]]
    threat = next(check["threat"] for check in report("checks")["checks"] if check["id"] == bug["check"])
    findings = report("audit", bug["name"], "--threat", threat, *options)["findings"]
    ids.setdefault(bug["name"], set()).update(finding["id"] for finding in findings)
    if len(findings) != 1:
        return False
    replay = findings[0]["replay"] + " --cases " + os.devnull
    return subprocess.run(["bash", "-c", replay], capture_output=True).returncode == 1


def start_audit(name, run_seed):
    command = [wilt, "audit", name, "--threat", "none", "--run-seed", str(run_seed), "--json", "-"]
    return subprocess.Popen(command + ["--cases", os.devnull], stdout=subprocess.PIPE,
                            stderr=subprocess.DEVNULL, start_new_session=True)


def verdict_of(audit):
    result = json.loads(audit.communicate()[0])
    return result["verdict"], [finding["id"] for finding in result["findings"]]


def send_to_all(audits, sign):
    subprocess.run(["pkill", f"-{sign.name}", "--session", ",".join(str(audit.pid) for audit in audits)])


targets = [target for target in report("targets")["targets"] if target["name"] in sys.argv[4:] or not sys.argv[4:]]
ids = {}
wrong = 0
if which == "sound":
    sound = [t["name"] for t in targets if t["kind"] in ("core", "sound") and t["name"] != "wilt"]
    for run in range(runs):
        name = sound[run % len(sound)]
        result = report("audit", name, "--threat", "none" if name == "zoo:sound-integers" else "chosen-keys")
        wrong += result["verdict"] != "pass"
        print(name, result["run_seed"], result["verdict"], f"{result['seconds']:.1f} s", flush=True)
elif which == "busy":
    # Audits that run at once, three checks each, are their own load: 20 make 60 busy processes.
    # All are also paused for a minute.
    names = ["blocked", "zoo:empty-skipped", "zoo:sound-cuckoo", "zoo:unsynchronised", "zoo:wrong-formula"]
    cases = [(names[run % len(names)], run) for run in range(runs)]
    idle = [verdict_of(start_audit(*case)) for case in cases]
    audits = [start_audit(*case) for case in cases]
    time.sleep(5)
    send_to_all(audits, signal.SIGSTOP)
    time.sleep(60)
    send_to_all(audits, signal.SIGCONT)
    for case, audit, expected in zip(cases, audits, idle):
        verdict = verdict_of(audit)
        wrong += verdict != expected
        print(*case, verdict, "as when idle" if verdict == expected else f"but {expected} when idle")
else:
    for bug in targets:
        if bug["kind"] == "bug" and bug["deep"] == (which == "deep"):
            caught = sum(is_caught(bug) for _ in range(runs))
            wrong += runs - caught
            print(bug["name"], f"caught and replayed in {caught} of {runs}, as", *ids[bug["name"]], flush=True)
print(wrong, "wrong")
sys.exit(wrong > 0)
