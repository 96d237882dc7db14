# SPDX-License-Identifier: GPL-2.0
"""Run the unit tests of the Arch LBR registers."""
from project import BUILD, run


def test_registers():
    assert "PASSED" in run(BUILD / "tests/lbr/registers").stderr
