#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: uninstall.sh DESTDIR PREFIX
# Remove what install.sh has listed.
set -euo pipefail
. "$(dirname "$0")/../../scripts/lib.sh"

root=$1$2
[ -f "$root/lib/auxlens/installed" ] || die "auxlens is not installed in $root"
progress REMOVE "$root"
cd "$root"
mapfile -t files <lib/auxlens/installed
rm -f -- "${files[@]}" lib/python3*/*-packages/auxlens/__pycache__/*.pyc
find lib/auxlens include/auxlens share/doc/auxlens lib/python3*/*-packages/auxlens \
	-depth -type d -empty -delete
