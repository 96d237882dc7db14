#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Remove what was built.  Keep the downloads, and the git trees, which may hold work.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

[ -d "$BUILD" ] || exit 0
find "$BUILD" -mindepth 1 -maxdepth 1 ! -name downloads | while read -r path; do
	if [ -d "$path/tree" ]; then
		find "$path" -mindepth 1 -maxdepth 1 ! -name tree -exec rm -rf {} +
	else
		rm -rf "$path"
	fi
done
