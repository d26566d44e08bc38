#!/bin/sh
# Installs Paddock under PREFIX, which is ~/.local, or /usr/local for root.
#   install.sh [PREFIX]                        from the tarball
#   install.sh --from-build PROGRAMS [PREFIX]  from a checkout
#   install.sh --remove [PREFIX]               removes those files, and no one's data
set -eu
umask 022

fail() { printf '%s\n' "$*" >&2 && exit 1; }

[ "$(uname)" = Linux ] || fail "This installs on Linux only. docs/guides/install.md covers the other systems."
here=$(cd "$(dirname "$0")" && pwd)
action=tarball
case "${1:-}" in
--remove) action=remove && shift ;;
--from-build) action=build programs=${2:?--from-build needs the folder of the programs} && shift 2 ;;
-*) fail "usage: $0 [--remove] [PREFIX]" ;;
esac

prefix=$HOME/.local
[ "$(id -u)" != 0 ] || prefix=/usr/local
prefix=${1:-$prefix}
# shellcheck disable=SC2088 # make passes on a ~ that the shell left alone
case "$prefix" in "~/"*) prefix=$HOME/${prefix#"~/"} ;; esac
prefix=$(realpath -ms -- "$prefix")
list=$prefix/lib/paddock/installed-files

remove_listed() {
	while IFS= read -r file; do rm -f -- "$prefix/$file"; done <"$list"
	rm -- "$list"
	rmdir "$prefix/lib/paddock" "$prefix/share/doc/paddock/docs"/*/ "$prefix/share/doc/paddock/docs" "$prefix/share/doc/paddock" 2>/dev/null || true
}

if [ $action = remove ]; then
	[ -f "$list" ] || fail "Paddock is not installed in $prefix. Name the prefix that it was installed in."
	[ -w "$list" ] || fail "You cannot write to $prefix. Use sudo."
	remove_listed
	echo "Removed Paddock from $prefix. Sandboxes, workspaces, checkpoints and keys are kept."
	exit
fi

# The launcher entry and the systemd unit would each need these escaped in their own way.
[ "$(printf %s "$prefix" | tr -d '[:cntrl:]"`$%&|\134\047')" = "$prefix" ] ||
	fail "The prefix holds a quote, a control character or one of \\ \$ % & |. Choose another."
{ mkdir -p "$prefix/bin" "$prefix/lib/paddock" "$prefix/share" && [ -w "$prefix/bin" ]; } 2>/dev/null ||
	fail "You cannot write to $prefix. Use sudo, or another prefix."

tree=$here
if [ $action = build ]; then
	tree=$(mktemp -d)
	trap 'rm -rf "$tree"' EXIT
	"$here/stage.sh" "$tree" "$programs"
fi
[ -x "$tree/bin/paddock" ] || fail "There is no bin/paddock beside this script. Unpack the whole tarball, or run \`make install\`."
[ "$(realpath "$tree")" != "$(realpath "$prefix")" ] || fail "The prefix is the unpacked folder itself. Choose another."

[ ! -f "$list" ] || remove_listed
mkdir -p "$prefix/lib/paddock"
find "$tree" -mindepth 2 -type f -printf '%P\n' >"$list"
while IFS= read -r file; do
	install -D -m "$([ -x "$tree/$file" ] && echo 755 || echo 644)" "$tree/$file" "$prefix/$file"
done <"$list"
# A desktop's PATH may lack the prefix.
sed -i "s|^Exec=paddock-desktop|Exec=\"$prefix/bin/paddock-desktop\"|" "$prefix/share/applications/paddock.desktop"
sed -i "s|=/usr/bin/paddock|=\"$prefix/bin/paddock\"|" "$prefix/share/systemd/user/paddock.service"
touch "$prefix/share/icons/hicolor" # or a stale icon cache hides the icon

echo "Installed Paddock in $prefix."
case ":$PATH:" in *":$prefix/bin:"*) ;; *) echo "To run \`paddock\` by name, add $prefix/bin to your PATH." ;; esac
missing=$(ldd "$prefix/bin/paddock-desktop" "$prefix/bin/paddock-tray" 2>/dev/null | awk '/not found/ && /=>/ { printf " %s", $1 }')
[ -z "$missing" ] || echo "The window needs GTK 3, WebKitGTK 4.1 and Ayatana AppIndicator. Missing:$missing"
