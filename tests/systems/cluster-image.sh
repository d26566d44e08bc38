#!/bin/bash
# Makes an image that containerd can import: cluster-image.sh IMAGE.tar NAME CONFIG-JSON FILE [ROOTFS.tar.gz]
# FILE is one of this computer's, and has the same path in the image.
set -euo pipefail

work=$(mktemp -d /var/tmp/pdk-image.XXXXXX)
trap 'rm -r "$work"' EXIT
tar -c --dereference -C / "${4#/}" >"$work/file"
layers='"file"' sums="\"sha256:$(sha256sum <"$work/file" | cut -c1-64)\""
if [ $# = 5 ]; then
	gunzip <"$5" >"$work/rootfs"
	layers="\"rootfs\", $layers" sums="\"sha256:$(sha256sum <"$work/rootfs" | cut -c1-64)\", $sums"
fi
cat >"$work/config.json" <<EOF
{"os": "linux", "architecture": "$(dpkg --print-architecture)", "config": $3, "rootfs": {"type": "layers", "diff_ids": [$sums]}}
EOF
echo "[{\"Config\": \"config.json\", \"RepoTags\": [\"$2\"], \"Layers\": [$layers]}]" >"$work/manifest.json"
(cd "$work" && tar -c -- *) >"$1"
