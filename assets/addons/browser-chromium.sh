#!/bin/sh
# The headless shell is Chromium without its accounts, updaters and safe browsing, so it calls no host by itself.
set -eu

wanted=
command -v chromium-headless-shell >/dev/null || wanted="chromium-headless-shell fonts-liberation"
command -v certutil >/dev/null || wanted="$wanted libnss3-tools"
command -v npm >/dev/null || wanted="$wanted nodejs npm"
[ -n "$wanted" ] || exit 0

if ! { command -v apt-get >/dev/null && apt-get update && apt-cache show chromium-headless-shell >/dev/null; }; then
	echo "No package chromium-headless-shell was found. The browser needs an image that is based on Debian 12 or later." >&2
	exit 1
fi
# shellcheck disable=SC2086 # one word for each package
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends --no-remove $wanted
apt-get clean
