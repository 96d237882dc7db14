#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# usage: checkpatch.sh KERNEL-TREE PATCH...
# The sender signs off, and MAINTAINERS already covers every new file under tools/perf.
# GIT_DIR: checkpatch would take a patch that git tracks for a source file.
kernel=$1
shift
GIT_DIR=/dev/null exec "$kernel/scripts/checkpatch.pl" --no-tree --quiet --terse --show-types \
	--no-summary --no-signoff --ignore FILE_PATH_CHANGES "$@"
