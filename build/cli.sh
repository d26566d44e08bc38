#!/bin/sh
# Builds paddock-service, and beside it the paddock that carries it: cli.sh FOLDER/paddock[SUFFIX] [FLAGS OF GO BUILD]
set -eu

cd "$(dirname "$0")/.."
cli=$1
shift
service=$(dirname "$cli")/paddock-service${cli##*/paddock}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

go build "$@" -o "$service" ./app/service
gzip -1n <"$service" >"$work/packed"
# An overlay leaves the checkout alone, so no test compiles the program in, and no build gets that of another system.
printf '{"Replace": {"assets/service/paddock-service.gz": "%s"}}' "$work/packed" >"$work/overlay.json"
go build "$@" -overlay "$work/overlay.json" -o "$cli" ./app/cli
