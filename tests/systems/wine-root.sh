#!/bin/sh
# Makes a Debian 13 with Wine, whose drive C: is set up, and with NSIS: wine-root.sh FOLDER
# The installer is a 32-bit program.
set -eu

TMPDIR=/var/tmp mmdebstrap --format=directory --variant=essential --architectures=amd64,i386 --include=wine,wine64,wine32:i386,nsis \
	--dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
	trixie "$1"

# Without the two overrides, Wine would try to download .NET and a browser.
# shellcheck disable=SC2016 # for the inner shell
unshare --net --mount --pid --fork sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
	chroot "$0" env -i HOME=/root LANG=C.UTF-8 PATH=/usr/bin WINEDLLOVERRIDES=mscoree,mshtml= sh -c "wineboot --init && wineserver --wait"' "$1"
