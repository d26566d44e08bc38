#!/bin/sh
# Signs FOLDER/Paddock.app, from the inside out, and makes its disk image: disk-image.sh FOLDER FILE.dmg
# With no SIGN_IDENTITY the signature is ad hoc, the least that Apple's processors and notifications accept.
set -eu

app=$1/Paddock.app
for code in "$app/Contents/Helpers/Paddock Tray.app" "$app/Contents/MacOS/paddock" "$app/Contents/MacOS/paddock-service" "$app"; do
	codesign --force --options runtime --sign "${SIGN_IDENTITY:--}" "$code"
done
codesign --verify --deep --strict "$app"
ln -s /Applications "$1/Applications"
hdiutil create -volname Paddock -srcfolder "$1" -format UDZO -ov "$2"
