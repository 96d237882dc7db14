#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# usage: fetch-qemu.sh FILE
# Make FILE run a QEMU whose plugins can read registers and memory: the
# machine's own, or else Debian's backport, unpacked beside FILE.
set -euo pipefail
. "$(dirname "$0")/../../scripts/lib.sh"

out=$1
root=$(realpath -m "$out-backport")
program="qemu-system-x86_64"
wanted="the recorder needs QEMU 9.2 to 10.x"

is_usable() {
	[[ $("$1" --version 2>/dev/null) =~ version\ (9\.2|10)\. ]]
}

fetch_backport() {
	local package suite

	suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)-backports
	rm -rf "$root"
	for package in qemu-system-x86 qemu-system-data; do
		"$TOP/scripts/apt-download.sh" "$suite" "$package" "$root/$package.deb" &&
			dpkg-deb --extract "$root/$package.deb" "$root" &&
			rm "$root/$package.deb" || return
	done
	"$root/usr/bin/$program" --version
}

lock recorder-qemu
qemu=$(command -v "$program" || true)
if ! is_usable "$qemu"; then
	qemu=$root/usr/bin/$program
	logged recorder-qemu fetch_backport ||
		die "$wanted on PATH, and Debian's backport could not be had"
	is_usable "$qemu" || die "$wanted, which neither PATH nor Debian's backports have"
fi
# A script and not a symbolic link, to which make would give the time of its target
printf '#!/bin/bash\nexec %q -L %q "$@"\n' "$qemu" "${qemu%/bin/*}/share/qemu" >"$out.new"
chmod +x "$out.new"
mv "$out.new" "$out"
