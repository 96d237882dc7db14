# SPDX-License-Identifier: GPL-2.0
"""Boot the guest.  It has no disk and no network, and its clocks count instructions."""
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from project import BUILD

from .tools import RecordError, part, tool

QEMU_OPTIONS = """-nodefaults -no-user-config -display none -nic none -no-reboot -accel tcg -m 256
    -bios qboot.rom -icount shift=0,sleep=off -rtc base=2025-01-01,clock=vm -seed 1
    -kernel kernel -initrd initrd -serial stdio -serial file:answer""".split()
# Booted as an ELF file, the kernel is always at the same address.
KERNEL_OPTIONS = "console=ttyS0 quiet panic=-1 norandmaps vdso=0"
# These skip the slowest parts of the boot.
SHORTCUTS = ("lpj=4000000 no_timer_check cryptomgr.notests "
             "initcall_blacklist=jent_mod_init,trace_eval_init,bpf_tcp_ca_kfunc_init")
LAST_LINE = "done\n"


def _install(path: Path, root: Path) -> None:
    copy = root / path.relative_to("/")
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(path, copy)


def _install_command(command: Sequence[str], root: Path) -> None:
    found = shutil.which(command[0])
    if not found:
        raise RecordError(f"{command[0]}: no such program")
    program = Path(found).resolve()
    # ldd fails on a static program, which needs nothing more.
    needed = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    for path in [program, *re.findall(r"(/\S+) \(0x", needed)]:
        _install(Path(os.path.normpath(path)), root)
    (root / "command").write_bytes(b"".join(os.fsencode(word) + b"\0"
                                            for word in [str(program), *command[1:]]))


def make_initrd(work: Path, command: Sequence[str] = ()) -> None:
    """Fill work/root with init and the command, if there is one, and pack it as work/initrd."""
    root = work / "root"
    for name in ("dev", "proc", "tmp"):
        (root / name).mkdir(parents=True)
    shutil.copy(part("init"), root)
    if command:
        _install_command(command, root)
    paths = sorted(root.rglob("*"))
    for path in paths:
        path.chmod(0o755)
        os.utime(path, (0, 0))
    tool("cpio", "--create", "--null", "--format=newc", "--reproducible", "--owner=0:0", "-O",
         "../initrd", cwd=root, input="".join(f"{path.relative_to(root)}\0" for path in paths))


def boot(work: Path, kernel: Path, arguments: str, log_name: str, timeout: int,
         plugin: dict[str, int] | None = None) -> str:
    """Run the guest in work, with these kernel arguments, and return init's answer."""
    # QEMU's options cannot hold every path, so it is given links with plain names.
    (work / "kernel").symlink_to(kernel)
    command: list[str | Path] = [part("qemu"), *QEMU_OPTIONS,
                                 "-append", f"{KERNEL_OPTIONS} {SHORTCUTS} {arguments}"]
    if plugin is not None:
        (work / "plugin.so").symlink_to(part("emulator.so"))
        command += ["-plugin", ",".join(["./plugin.so", "kernel=kernel", *(
            f"{name}={value:#x}" for name, value in plugin.items())])]
    log = BUILD / "logs" / f"{log_name}.log"
    log.parent.mkdir(exist_ok=True)
    with open(log, "wb") as out:
        try:
            status = subprocess.run(command, cwd=work, stdin=subprocess.DEVNULL, stdout=out,
                                    stderr=out, timeout=timeout).returncode
        except subprocess.TimeoutExpired:
            raise RecordError(f"the guest still ran after {timeout} s; see {log}") from None
    answer = "" if status else (work / "answer").read_text()
    if not answer.endswith(LAST_LINE):
        # When init fails, the kernel's panic follows its message.
        said = re.split(r".*Kernel panic - not syncing: Attempted to kill init",
                        log.read_text(errors="replace"))[0]
        raise RecordError("\n".join(["the guest did not finish:", *said.splitlines()[-10:],
                                     f"The whole log is {log}"]))
    return answer.removesuffix(LAST_LINE)
