#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: deps.sh LIST...
# Install the packages of scripts/packages/LIST.txt that are missing.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

wanted() {
	local list

	for list; do
		awk '/^[^#]/ { print $1 }' "$TOP/scripts/packages/$list.txt"
	done | sort -u
}

installed() {
	dpkg-query -W -f '${db:Status-Status} ${Package}\n' |
		awk '$1 == "installed" { print $2 }' | sort -u
}

# Without dpkg, look for what the comment names: cmd:PROGRAM, pc:PKG-CONFIG-NAME or py:MODULE.
list_missing_elsewhere() {
	local list package probe

	for list; do
		while read -r package _ probe; do
			case $probe in
			cmd:*) command -v "${probe#cmd:}" >/dev/null || echo "$package" ;;
			pc:*) pkg-config --exists "${probe#pc:}" 2>/dev/null || echo "$package" ;;
			py:*) "$PYTHON" -c "import ${probe#py:}" 2>/dev/null || echo "$package" ;;
			esac
		done < <(grep -v '^#' "$TOP/scripts/packages/$list.txt")
	done | sort -u
}

apt_install() {
	local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive
		apt-get -o DPkg::Lock::Timeout=600)

	# A broken third-party source fails the update, but need not fail the install.
	"${apt[@]}" update || true
	"${apt[@]}" install -y --no-install-recommends "$@"
}

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
	missing=$(list_missing_elsewhere "$@" | xargs)
	[ -z "$missing" ] ||
		die "install this distribution's equivalents of these Debian packages: $missing"
	exit 0
fi

lock deps
mapfile -t packages < <(comm -23 <(wanted "$@") <(installed))
[ "${#packages[@]}" != 0 ] || exit 0

as_root=()
if [ "$(id -u)" != 0 ]; then
	as_root=(sudo)
	if ! command -v sudo >/dev/null || ! sudo true; then
		die "as root, run: apt-get install ${packages[*]}"
	fi
fi
progress INSTALL "${packages[*]}"
logged deps apt_install "${packages[@]}" || die "apt could not install: ${packages[*]}"
