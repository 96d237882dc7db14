# SPDX-License-Identifier: GPL-2.0
"""Check that perf's own suite passes wherever it passes unpatched.

usage: python3 -m speed.perf_test BASE

A suite that does not pass entirely is run on unpatched perf too.  Many depend on the machine's
load, so one that does worse when patched gets more tries.
"""
import os
import re
import signal
import subprocess
import sys
import tempfile

from project import BUILD, ENVIRONMENT, run

# These change the running kernel's probes or tracer, which other programs may be using.
LEFT_OUT = re.compile(r"probe|vfs_getname|ftrace|\bBPF\b", re.IGNORECASE)
TRIES = 3
TIMEOUT = 300


def suites(perf):
    done = run(perf, "test", "list")
    return {name.strip(): number
            for number, name in re.findall(r"(?m)^ *(\d+): (.*)", done.stdout + done.stderr)}


def passes(perf, number):
    """The names of the suite's cases that pass, and whether all do."""
    environment = os.environ | ENVIRONMENT | {"PATH": f"{perf.parent}:{os.environ['PATH']}"}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        process = subprocess.Popen([perf, "test", number], cwd=folder, env=environment,
                                   stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                                   start_new_session=True)
        try:
            process.wait(TIMEOUT)
        except subprocess.TimeoutExpired:
            pass
        finally:
            cut_short = process.poll() is None
            if cut_short:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        output.seek(0)
        results = re.findall(r"(?m)^ *[\d.]+: (.*?) *: (Ok|Skip|FAILED)",
                             output.read().decode(errors="replace"))
    passed = {name for name, result in results if result == "Ok"}
    return passed, bool(results) and not cut_short and all(result == "Ok" for _, result in results)


def lost_cases(patched, stock):
    """Each argument is a perf and its number for the suite."""
    ours, complete = passes(*patched)
    if complete:
        return set(), "passes"
    lost = passes(*stock)[0] - ours
    for _ in range(TRIES - 1):
        if lost:
            lost -= passes(*patched)[0]
    return lost, "no worse than unpatched"


def main(base):
    patched, stock = BUILD / base / "perf", BUILD / f"{base}-stock/perf"
    ours = suites(patched)
    # The series gives their proper names to suites that were listed by their SPDX line.
    theirs = {name: number for name, number in suites(stock).items() if "SPDX" not in name}
    worse = 0
    for name, number in theirs.items():
        if LEFT_OUT.search(name):
            lost, verdict = set(), "left out"
        elif name not in ours:
            lost, verdict = {"the whole suite"}, ""
        else:
            lost, verdict = lost_cases((patched, ours[name]), (stock, number))
        print(f"{name}: {'LOST ' + ', '.join(sorted(lost)) if lost else verdict}", flush=True)
        worse += bool(lost)
    print(f"{len(theirs)} suites, {worse} worse than unpatched")
    return bool(worse or not theirs)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
