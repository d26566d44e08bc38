#!/bin/sh
# Installs those of $packages that the image lacks and that its distribution offers.
# shellcheck disable=SC2154
set -eu

if ! command -v apt-get >/dev/null; then
	echo "This image has no apt-get, so it stays as it is."
	exit
fi
missing=
for package in $packages; do
	dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

apt-get update
wanted=
for package in $missing; do
	if LC_ALL=C apt-cache policy "$package" | grep -q 'Candidate: [0-9]'; then
		wanted="$wanted $package"
	else
		echo "The image's distribution offers no $package."
		lacking=1
	fi
done
# shellcheck disable=SC2086 # one word for each package
apt-get install -y --no-install-recommends --no-remove $wanted
apt-get clean
[ -z "${lacking-}" ]
