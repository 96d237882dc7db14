# SPDX-License-Identifier: GPL-2.0
"""usage: bench.py BASE

What irqsoff costs, against unpatched perf decoding the same trace and printing nothing.
"""
import os
import re
import subprocess
import sys
import time

from project import BUILD, ENVIRONMENT, run

ROUNDS = (12, 120)


def trace(rounds):
    folder = BUILD / f"traces/bench-{rounds}"
    if not (folder / "perf.data").exists():
        run(sys.executable, "-m", "recorder", folder, "--rounds", rounds, timeout=3600)
        (folder / "branches").unlink()
    return ["-f", "-i", folder / "perf.data", "--symfs", folder / "symfs"]


def instructions(command):
    said = run("valgrind", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes",
               f"--cachegrind-out-file={os.devnull}", *command, timeout=3600).stderr
    return sum(int(count.replace(",", "")) for count in re.findall(r"I +refs: +([\d,]+)", said))


def usage(command):
    """The least wall time, in seconds, and the least peak RSS, in MB, of five runs."""
    runs = []
    for _ in range(5):
        start = time.monotonic()
        child = subprocess.Popen(["time", "-f", "%M", *command], env=os.environ | ENVIRONMENT,
                                 stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        said = child.communicate()[1]
        assert child.returncode == 0, said
        runs.append((time.monotonic() - start, int(said.split()[-1]) / 1024))
    return [min(column) for column in zip(*runs)]


def main(base):
    stock, patched = BUILD / f"{base}-stock/perf", BUILD / base / "perf"
    small, large = map(trace, ROUNDS)
    decode = [stock, "script", "--itrace=e"]
    irqsoff = [BUILD / "bin/auxlens", "irqsoff"]
    report = [*irqsoff, "--perf", stock]

    alone = instructions(decode + large)
    print(f"Instructions, against unpatched perf {base} script --itrace=e ({alone:,})")
    for name, command in (("irqsoff, unpatched perf", report),
                          ("irqsoff, our perf", [*irqsoff, "--perf", patched]),
                          ("irqsoff --fail-over, unpatched", [*report, "--fail-over=1s"]),
                          ("irqsoff --quick, unpatched", [*report, "--quick"])):
        print(f"  {name:32} {instructions(command + large) / alone:5.2f}x", flush=True)

    sizes = [source[2].stat().st_size for source in (small, large)]
    (short, low), (long, high) = usage(report + small), usage(report + large)
    print(f"At {sizes[1] / sizes[0]:.1f}x the trace, with unpatched perf")
    print(f"  {'time':32} {long / short:5.2f}x")
    print(f"  {'peak memory beyond decoding':32} {low - usage(decode + small)[1]:5.1f} MB, then "
          f"{high - usage(decode + large)[1]:.1f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
