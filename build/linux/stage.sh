#!/bin/sh
# Lays out what is installed under a prefix: stage.sh TREE PROGRAMS [SERVER-PROGRAM...]
set -eu
umask 022

tree=$1 programs=$2
shift 2
root=$(dirname "$0")/../..

for program in paddock paddock-service paddock-desktop paddock-tray; do
	[ -x "$programs/$program" ] || { echo "$programs/$program is missing: run \`make build\` first, without sudo." >&2 && exit 1; }
	install -D "$programs/$program" "$tree/bin/$program"
done
for server in "$@"; do
	install -D -m 644 -t "$tree/lib/paddock" "$server"
done
# Nothing goes into share/paddock: under ~/.local that is the user's data.
install -D -m 644 -t "$tree/share/applications" "$root/build/linux/paddock.desktop"
install -D -m 644 -t "$tree/share/systemd/user" "$root/build/paddock.service"
install -D -m 644 -t "$tree/share/doc/paddock" "$root/README.md"
for folder in docs docs/guides docs/reference docs/images; do
	install -D -m 644 -t "$tree/share/doc/paddock/$folder" "$root/$folder"/*.*
done
for icon in "$root"/build/linux/icons/*.png; do
	size=$(basename "$icon" .png)
	install -D -m 644 "$icon" "$tree/share/icons/hicolor/${size}x$size/apps/paddock.png"
done
for pair in bash:bash-completion/completions/paddock zsh:zsh/site-functions/_paddock fish:fish/vendor_completions.d/paddock.fish; do
	mkdir -p "$(dirname "$tree/share/${pair#*:}")"
	"$tree/bin/paddock" completion "${pair%%:*}" >"$tree/share/${pair#*:}"
done
