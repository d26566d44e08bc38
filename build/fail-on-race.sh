#!/bin/sh
# Runs a command, and fails if it does, or if any process that it starts reports a data race.
set -eu

# Some of those processes are another user's.
reports=$(mktemp -d /var/tmp/paddock-races.XXXXXX)
trap 'rm -rf "$reports"' EXIT
chmod 1777 "$reports"

status=0
GORACE="atexit_sleep_ms=0 log_path=$reports/race" "$@" || status=$?
for report in "$reports"/race.*; do
	[ -e "$report" ] || continue
	echo "=== A data race in process ${report##*.}"
	cat "$report"
	status=1
done
exit "$status"
