#!/bin/sh
# Git's filter for Git LFS files: lfs-filter clean|smudge PATH. Without git-lfs it keeps a file that has not
# changed as its pointer, and refuses any other, which git would otherwise commit whole.
set -eu
mode=$1 path=$2
if command -v git-lfs >/dev/null; then exec git-lfs "$mode" -- "$path"; fi

content=$(mktemp)
trap 'rm -f "$content"' EXIT
cat >"$content"
# named prints the hash of the content that a pointer stands for.
named() { head -c 1024 | LC_ALL=C sed -n '1{/^version https:/!q;}; s/^oid sha256:\([0-9a-f]\{64\}\).*/\1/p'; }
id=$(named <"$content")

if [ "$mode" = smudge ]; then
	stored=$(git rev-parse --git-common-dir)/lfs/objects/$(echo "$id" | sed 's|^\(..\)\(..\)|\1/\2/&|')
	if [ -f "$stored" ]; then cat "$stored"; else cat "$content"; fi
	if [ -n "$id" ] && [ ! -f "$stored" ]; then echo "Paddock: $path is only a Git LFS pointer, since git-lfs is not installed here." >&2; fi
elif [ -n "$id" ] || [ ! -s "$content" ]; then
	cat "$content"
elif staged=$(git rev-parse -q --verify ":0:$path") && {
	[ "$(git cat-file blob "$staged" | named)" = "$(sha256sum <"$content" | cut -c-64)" ] ||
		[ "$(git hash-object --no-filters "$content")" = "$staged" ]
}; then
	git cat-file blob "$staged"
else
	echo "Paddock: $path belongs in Git LFS, and git-lfs is not installed in this sandbox, so git would store the whole file." >&2
	echo "Install it, as with: sudo apt-get update && sudo apt-get install git-lfs" >&2
	exit 1
fi
