# SPDX-License-Identifier: GPL-2.0
"""perf script --jobs prints what one job prints."""
import os
import random

import pytest

import cases
from project import BUILD, run, script

TRACES = BUILD / "traces"
MAIN = "--itrace=ibxwpe -F+flags"
MAGIC_TRACE = "--ns --itrace=bep -F pid,tid,time,flags,ip,addr,sym,symoff,synth,dso,event,period"


def digest(perf, trace, options):
    """The checksum and size of the output, which can be huge, with stderr and the status"""
    done = run("bash", "-o", "pipefail", "-c", '"$@" | cksum', "-", perf, "script", "-f", "-i",
               trace / "perf.data", "--symfs", trace / "symfs", *options.split(), check=False)
    return done.stdout, done.stderr, done.returncode


def slices(perf, trace, options):
    """How many slices were begun in the right state, and how many in a wrong one"""
    log = digest(perf, trace, f"-v {options}")[1]
    return log.count("goes to the next job"), log.count("in a wrong state")


@pytest.mark.parametrize("options", [MAIN, MAGIC_TRACE, "--itrace=Ie"])
@pytest.mark.parametrize("name", ["demo", "ties"])
def test_commands_that_must_split(perf, name, options):
    one = digest(perf, TRACES / name, options)
    assert one[1:] == ("", 0)
    for jobs in 2, 16:
        assert digest(perf, TRACES / name, f"{options} --jobs {jobs}") == one
    right, wrong = slices(perf, TRACES / name, f"{options} --jobs 4")
    assert right > wrong


def test_slices_larger_than_a_job_holds(perf):
    options = "--itrace=i1ie --ns -F+flags,+insn"
    one = digest(perf, TRACES / "ties", options)
    assert int(one[0].split()[1]) > 5 * (128 << 20)  # in at most five slices
    assert one[2] == 0 and digest(perf, TRACES / "ties", f"{options} --jobs 2") == one


def test_side_band_lines_keep_their_place(perf):
    options = "--itrace=cpe --show-switch-events --show-mmap-events"
    one = digest(perf, TRACES / "ties", options)
    assert one[2] == 0 and digest(perf, TRACES / "ties", f"{options} --jobs 3") == one


def test_a_missing_binary_is_reported_as_often(perf, tmp_path):
    (tmp_path / "symfs").mkdir()
    for name in "perf.data", "symfs/vmlinux":
        (tmp_path / name).symlink_to(TRACES / "demo" / name)
    one, many = (script(perf, tmp_path, "--itrace=Ie", "--jobs", jobs) for jobs in (1, 4))
    assert "Failed to get instruction" in one.stdout and many.stdout == one.stdout
    assert set(many.stderr.splitlines()) == set(one.stderr.splitlines())


def test_a_truncated_file(perf, tmp_path):
    whole = (TRACES / "ties/perf.data").read_bytes()
    (tmp_path / "perf.data").write_bytes(whole[:len(whole) * 3 // 4])
    (tmp_path / "symfs").symlink_to(TRACES / "ties/symfs")
    one = digest(perf, tmp_path, "--itrace=Ipe")
    assert one[1].count("is truncated") == 1 and one[2] == 1
    assert digest(perf, tmp_path, "--itrace=Ipe --jobs 3") == one


@pytest.mark.parametrize("name", ["pt-skylake-tsx", "pt-geminilake-ptwrite-auxsample"])
def test_hardware(perf, shared_trace, name):
    trace = shared_trace(f"hardware/{name}.data")
    for options in MAIN, "--itrace=qibxwpe":
        one, many = (script(perf, trace, *options.split(), "--jobs", jobs) for jobs in (1, 3))
        assert one.stdout and many.stdout == one.stdout


def random_cpu(rng):
    """A loop with windows, transactions, overflows and gaps, at times that often tie"""
    time, lines = 20000, []
    for _ in range(30):
        lines.append(f"psb; tsc {time}; cbr {rng.choice([10] * 15 + [20])}; mode.exec if=1; "
                     "fup top; psbend")
        for _ in range(rng.randrange(12)):
            time += rng.choice([0, 0, 4096, 8192])
            lines.append(f"tsc {time}; " + rng.choice([
                "tnt ttt", "tnt t", "mode.exec if=0; fup top; mode.exec if=1; fup on; tnt t",
                "mode.tsx intx; fup top; tnt t; mode.tsx; fup on; tnt t",
                "cfe INTR 32; fup on; tip top", "ovf; fup top", "ptw 7",
                "fup on; tip.pgd; tip.pge top"]))
        time += 4096
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(int(os.environ.get("JOBS_SEEDS", 10))))
def test_cpus_that_differ(perf, tmp_path, seed):
    rng = random.Random(seed)
    cpus = "".join(f"[cpu {cpu}]\n{random_cpu(rng)}\n" for cpu in range(rng.randint(1, 7)))
    (tmp_path / "random.case").write_text(
        f"[config]\npt event ptw\n[kernel]\ntop: cli\non: sti\njnz top\n{cpus}")
    cases.build(tmp_path / "random.case", tmp_path)
    for itrace in "bxwpeI", "i4096tbe", "i1ie", "qibIe":
        options = f"--ns -F+flags --itrace={itrace}"
        one = digest(perf, tmp_path, options)
        assert one[2] == 0
        assert digest(perf, tmp_path, f"{options} --jobs {rng.randint(2, 9)}") == one


@pytest.mark.parametrize("options,reason", [
    ("--itrace=Ig", "call stacks"), ("--itrace=i1000i", "counts of instructions"),
    ("--itrace=c -F+ipc", "a field needs"), ("--call-trace", "a field needs"),
    ("--itrace=I --deltatime", "an option needs"), ("--itrace=I --time 1000.0001,", "skips parts"),
    ("--itrace=ZI", "no Intel PT trace with timestamps")])
def test_views_of_the_whole_history_say_so(perf, options, reason):
    one, many = (digest(perf, TRACES / "demo", f"{options} --jobs {jobs}") for jobs in (1, 2))
    assert many[0] == one[0] and many[2] == one[2] == 0
    assert "Running on one core: " in many[1] and reason in many[1] and "one core" not in one[1]


@pytest.mark.parametrize("jobs", ["0", "257", "-1", "two"])
def test_bad_counts(perf, jobs):
    done = script(perf, TRACES / "demo", "--jobs", jobs, check=False)
    assert done.returncode > 0 and "jobs" in done.stderr and not done.stdout
