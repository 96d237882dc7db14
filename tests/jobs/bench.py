# SPDX-License-Identifier: GPL-2.0
"""perf script --jobs against one job.

usage: python3 -m jobs.bench BASE
"""
import os
import re
import sys

from project import run
from speed.bench import MAIN, best, command, heading, row, same_bytes, verdict


def serial_seconds(words):
    log = run("sh", "-c", '"$@" -v >/dev/null', "-", *words).stderr
    return float(re.search(r"Serial CPU time: ([\d.]+)", log)[1]), log.count("in a wrong state")


def main(base):
    print(f"perf script --jobs on {base}, the main command, on emulated traces")
    heading("trace", "one job", "--jobs 2, wall time", "the machine's limit",
            "--jobs 16, CPU time", "serial share", "wrong guesses", "peak MiB of a job")
    # Two busy CPUs can slow each other, so CPU time is compared on one.
    pinned = ("taskset", "-c", min(os.sched_getaffinity(0)))
    for trace in "kernel", "long", "user", "cpus":
        single, double, sixteen = (command(base, trace, (*MAIN, f"--jobs={jobs}"))
                                   for jobs in (1, 2, 16))
        same_bytes("6.12", single, sixteen)  # 6.12: nothing is blanked
        one, two, pair, many = best(single, double, ("sh", "-c", '"$@" & "$@"; wait', "-", *single),
                                    (*pinned, *sixteen))
        serial, wrong = serial_seconds((*pinned, *sixteen))
        gain, cost, share = one.wall / two.wall, many.cpu / one.cpu, serial / one.cpu
        row(trace, f"{one.cpu:.2f} s", f"{gain:.2f}x ({verdict('1.6x', gain >= 1.6)})",
            f"{2 * one.wall / pair.wall:.2f}x", f"{cost:.2f}x ({verdict('1.25x', cost <= 1.25)})",
            f"{share:.1%} ({verdict('5%', share < 0.05)})", wrong, f"{many.mib:.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
