# SPDX-License-Identifier: GPL-2.0
"""perf script --jobs against one job.

usage: python3 -m jobs.bench BASE
"""
import re
import sys

from project import run
from speed.bench import MAIN, best, command, heading, row, same_bytes, verdict


def serial_seconds(words):
    log = run("sh", "-c", '"$@" -v >/dev/null', "-", *words).stderr
    return float(re.search(r"Serial CPU time: ([\d.]+)", log)[1]), log.count("in a wrong state")


def main(base):
    print(f"perf script --jobs on {base}, the main command, on emulated traces")
    heading("trace", "one job", "--jobs 2, wall time", "--jobs 16, CPU time", "serial share",
            "wrong guesses", "peak MiB of a job")
    for trace in "kernel", "long", "user", "cpus":
        commands = [command(base, trace, (*MAIN, f"--jobs={jobs}")) for jobs in (1, 2, 16)]
        for words in commands[1:]:
            same_bytes("6.12", commands[0], words)  # 6.12: nothing is blanked
        one, two, many = best(*commands)
        serial, wrong = serial_seconds(commands[2])
        gain, cost, share = one.wall / two.wall, many.cpu / one.cpu, serial / one.cpu
        row(trace, f"{one.cpu:.2f} s", f"{gain:.2f}x ({verdict('1.6x', gain >= 1.6)})",
            f"{cost:.2f}x ({verdict('1.25x', cost <= 1.25)})",
            f"{share:.1%} ({verdict('5%', share < 0.05)})", wrong, f"{many.mib:.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
