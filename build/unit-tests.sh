#!/bin/sh
# Runs the unit tests of every package that the programs for GOOS link. Its arguments go to `go test`.
set -eu

cd "$(dirname "$0")/.."
tags=$(sed -n 's/^TAGS *:= *//p' Makefile | tr -d '\r')
tested='{{if and .Module .Module.Main (or .TestGoFiles .XTestGoFiles)}}{{.ImportPath}}{{end}}'
packages=$(go list -tags "$tags" -deps -f "$tested" . ./app/...)
# shellcheck disable=SC2086 # one word for each package
exec go test -vet=off -tags "$tags" -ldflags '-s -w' "$@" $packages
