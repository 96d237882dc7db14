# SPDX-License-Identifier: GPL-2.0
"""Run auxlens, and build small traces for it."""
import csv
import io
import json

import cases
from project import BUILD, run

AUXLENS = BUILD / "bin/auxlens"
DEMO = BUILD / "traces/demo"

HEAD = "psb; tsc 1000; mode.exec if=1; psbend\n"

# Windows of 5 us from outer, 2 us from an interrupt and 300 ns from other, on CPU 0; 1 us on CPU 1
THREE_SITES = """
[config]
pt event
[kernel]
outer:  call _raw_spin_lock_irq
.Lon:   sti
        call other
victim: nop
        jmp *%rax
other:  call _raw_spin_lock_irq
.Lon2:  sti
        ret
_raw_spin_lock_irq:
        cli
        ret
handler:
        iretq
[cpu 0]
psb; tsc 1000; mode.exec if=1; psbend
tip.pge outer
tsc 2000; mode.exec if=0; fup _raw_spin_lock_irq; tnt t
tsc 7000; mode.exec if=1; fup outer+5
tsc 8000; mode.exec if=0; fup _raw_spin_lock_irq; tnt t
tsc 8300; mode.exec if=1; fup other+5; tnt t
tsc 9000; cfe INTR 236; fup victim; mode.exec if=0; tip handler
tsc 11000; cfe IRET ip; fup handler; mode.exec if=1; tip victim
tip.pgd
[cpu 1]
psb; tsc 1000; mode.exec if=1; psbend
tip.pge outer
tsc 3000; mode.exec if=0; fup _raw_spin_lock_irq; tnt t
tsc 4000; mode.exec if=1; fup outer+5
fup outer+6; tip.pgd
"""


def build(folder, text, pipe=False):
    """Build a case in folder, and return its labels."""
    folder.mkdir(exist_ok=True)
    (folder / "trace.case").write_text(text)
    return cases.build(folder / "trace.case", folder, pipe=pipe)


def source(trace):
    if trace.is_dir():
        return ["-f", "-i", trace / "perf.data", "--symfs", trace / "symfs"]
    return ["-f", "-i", trace]


class Auxlens:
    """The command, with one perf."""

    def __init__(self, perf, program=AUXLENS, env=None):
        self.perf, self.program, self.env = perf, program, env

    def __call__(self, report, trace, *options, status=0, **keywords):
        done = run(self.program, report, "--perf", self.perf, *source(trace), *options,
                   check=False, env=self.env, **keywords)
        assert done.returncode == status, done.stderr
        return done

    def json(self, report, trace, *options, **keywords):
        return json.loads(self(report, trace, "--format=json", *options, **keywords).stdout)

    def csv(self, report, trace, *options):
        text = self(report, trace, "--format=csv", *options).stdout
        return list(csv.DictReader(io.StringIO(text)))
