#!/bin/sh
# Installs the Debian or Ubuntu packages that are missing to build, run or test Paddock. It never removes one.
set -eu

build="gcc libc6-dev pkg-config libgtk-3-dev libwebkit2gtk-4.1-dev libayatana-appindicator3-dev"
run="$build podman runc catatonit uidmap fuse-overlayfs mmdebstrap debian-archive-keyring ca-certificates"
test="$run git openssh-client curl procps iproute2 chromium-headless-shell xvfb xdotool xclip openbox dunst dbus gnome-keyring libsecret-tools fonts-dejavu-core ripgrep shellcheck"

case "${1:-}" in
build) wanted=$build ;;
run) wanted=$run ;;
test) wanted="$test desktop-file-utils libglib2.0-bin xauth x11-utils python3-gi gir1.2-gtk-3.0" ;;
package) wanted="nsis zip" ;;
systems) wanted="$run git openssh-client openssl iproute2 nsis e2fsprogs kmod qemu-system-x86 qemu-system-arm qemu-utils exfat-fuse exfatprogs ntfs-3g bindfs" ;;
*) echo "usage: $0 build|run|test|package|systems" >&2 && exit 2 ;;
esac

if ! command -v apt-get >/dev/null; then
	[ "$(uname)" != Linux ] || echo "There is no apt-get here. Make sure you have your system's equivalents of: $wanted"
	exit 0
fi

missing=
for package in $wanted; do
	# Docker CE brings a runc of its own, which the distribution's package conflicts with.
	if [ "$package" = runc ] && command -v runc >/dev/null; then continue; fi
	dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Paddock needs these packages, and installs them now with apt-get:$missing"
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq
# shellcheck disable=SC2086 # one word for each package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove $missing || {
	echo "Paddock removes no package to make room. To see what stands in the way, run: apt-get -s install$missing" >&2
	exit 1
}
