#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: fetch-kernel.sh KERNEL-TREE FILE
# Download Debian's 6.12 cloud kernel, and unpack it to the ELF file FILE.
set -euo pipefail
. "$(dirname "$0")/../../scripts/lib.sh"

tree=$1 out=$2
deb=$BUILD/downloads/linux-image.deb

fetch() {
	"$TOP/scripts/apt-download.sh" system 'linux-image-6\.12\..*-cloud-amd64-unsigned' "$deb" &&
		dpkg-deb --fsys-tarfile "$deb" |
		tar -xO -f - --wildcards './boot/vmlinuz-*' >"$out.packed" &&
		sh "$tree/scripts/extract-vmlinux" "$out.packed" >"$out.new" &&
		[ -s "$out.new" ]
}

lock recorder-kernel
logged recorder-kernel fetch || die "could not get Debian's 6.12 cloud kernel"
rm "$deb" "$out.packed"
mv "$out.new" "$out"
