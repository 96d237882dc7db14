#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: fetch-kernel.sh KERNEL-TREE VMLINUX
# Unpack Debian's newest x86-64 cloud kernel, as code to decode.  Where there is
# none to be had, leave an empty file, which the tests report as skipped.
set -euo pipefail
. "$(dirname "$0")/../../scripts/lib.sh"

tree=$1 out=$2
trap 'rm -f "$out.deb" "$out.packed"' EXIT

if ! logged insn-kernel "$TOP/scripts/apt-download.sh" system \
	'linux-image-[0-9].*-cloud-amd64-unsigned' "$out.deb"; then
	: >"$out"
	exit 0
fi
dpkg-deb --fsys-tarfile "$out.deb" | tar -xOf - --wildcards './boot/vmlinuz-*' >"$out.packed"
"$tree/scripts/extract-vmlinux" "$out.packed" >"$out"
[ -s "$out" ] || die "could not unpack the kernel image"
