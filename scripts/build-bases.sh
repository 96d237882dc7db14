#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: build-bases.sh BASE
# Build patched and unpatched perf for every base.  BASE must be there, and is the one
# that KERNEL_SRC applies to.  Any other that cannot be fetched leaves the reason in
# build/B/unavailable, for the tests to skip with.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

check_base "$1"
own_source=${KERNEL_SRC:-}
for base in $(bases); do
	export KERNEL_SRC=
	[ "$base" != "$1" ] || KERNEL_SRC=$own_source
	mkdir -p "$BUILD/$base"
	rm -f "$BUILD/$base/unavailable"

	status=0
	"$TOP/scripts/source.sh" "$base" || status=$?
	if [ "$status" = 69 ] && [ "$base" != "$1" ]; then
		tail -n 1 "$BUILD/logs/$base-fetch.log" >"$BUILD/$base/unavailable"
		progress SKIP "$base: $(cat "$BUILD/$base/unavailable")"
		continue
	fi
	[ "$status" = 0 ] || exit "$status"
	"$TOP/scripts/build-perf.sh" "$base" stock
	"$TOP/scripts/build-perf.sh" "$base" patched
done
