#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: apt-download.sh SUITE PATTERN FILE.deb
# Download the newest package whose whole name matches the regular expression.
# SUITE is a Debian suite on the mirror that this machine uses, or "system" for
# the machine's own sources.  apt's state is kept under build/, so this needs no
# root and changes nothing outside.
set -euo pipefail
. "$(dirname "$0")/lib.sh"

suite=$1 pattern=$2 out=$3
state=$BUILD/apt/$suite
keyring=/usr/share/keyrings/debian-archive-keyring.gpg

mirror() {
	local codename

	codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
	# shellcheck disable=SC2016 # apt expands these
	apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
		awk -v c="$codename" '$1 == c { print $2 }' | awk '!seen[$0]++'
}

command -v apt-get >/dev/null || die "this machine has no apt"
lock "apt-$suite"
mkdir -p "$state"/{lists/partial,cache/archives/partial,parts}
options=(-o "Dir::State::lists=$state/lists" -o "Dir::Cache=$state/cache"
	-o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none -o Acquire::Retries=3)
if [ "$suite" != system ]; then
	mirror | while read -r uri; do
		echo "deb [signed-by=$keyring] $uri $suite main"
	done >"$state/sources.list"
	[ -s "$state/sources.list" ] || die "apt's sources name no Debian mirror"
	options+=(-o "Dir::Etc::sourcelist=$state/sources.list" -o "Dir::Etc::sourceparts=$state/parts")
fi

# One failing source does not matter if another has the package.
apt-get "${options[@]}" update || true
package=$(apt-cache "${options[@]}" pkgnames | grep -xE -- "$pattern" | sort -V | tail -n 1) ||
	die "suite $suite has no package $pattern"

rm -rf "$state/download"
mkdir -p "$state/download" "$(dirname "$out")"
(cd "$state/download" && apt-get "${options[@]}" download "$package") ||
	die "could not download $package from suite $suite"
mv "$state"/download/*.deb "$out"
