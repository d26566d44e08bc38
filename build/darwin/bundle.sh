#!/bin/sh
# Lays out the app: bundle.sh Paddock.app NUMBER PROGRAMS [SERVER-PROGRAM...]
set -eu
umask 022

here=$(dirname "$0")
app=$1 number=$2 programs=$3
shift 3

bundle() { # folder plist program
	mkdir -p "$1/Contents/MacOS" "$1/Contents/Resources"
	# The placeholder is Wails', so that `wails build` reads the same file.
	sed "s/{{.Info.ProductVersion}}/$number/" "$here/$2" >"$1/Contents/Info.plist"
	cp "$here/icon.icns" "$1/Contents/Resources/iconfile.icns"
	install "$programs/$3" "$1/Contents/MacOS"
}

bundle "$app" Info.plist paddock-desktop
install "$programs/paddock" "$programs/paddock-service" "$app/Contents/MacOS"
# In the window's bundle the tray would get a second Dock icon, and pass for the window.
bundle "$app/Contents/Helpers/Paddock Tray.app" Tray.plist paddock-tray
for server in "$@"; do
	install -m 644 "$server" "$app/Contents/Resources"
done
