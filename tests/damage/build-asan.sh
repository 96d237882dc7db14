#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: build-asan.sh BASE SOURCE
# Build build/BASE-asan/perf, with AddressSanitizer, from a patched kernel source tree.
set -euo pipefail
. "$(dirname "$0")/../../scripts/lib.sh"

base=$1 source=$2
dir=$BUILD/$base-asan

lock "$base-asan-build"
mkdir -p "$dir"
mirror_tree "$source" "$dir/src"
progress BUILD "build/$base-asan/perf"
# DEBUG=1 takes away perf's own -O3.  NDEBUG keeps the code that of a normal build.
logged "$base-asan-build" "$TOP/scripts/make-perf.sh" "$dir" DEBUG=1 NO_LIBPYTHON=1 NO_JEVENTS=1 \
	EXTRA_CFLAGS="-O1 -DNDEBUG=1 -fsanitize=address -fno-omit-frame-pointer -fno-var-tracking" ||
	die "perf $base-asan did not build"
