#!/bin/sh
# Draws the icons, a fenced square with one animal in it. Needs ImageMagick.
set -eu
cd "$(dirname "$0")/.."

draw() { # colour size file
	convert -size 1024x1024 xc:none -fill "$1" -draw 'roundrectangle 48,48 976,976 210,210' \
		-fill none -stroke white -strokewidth 72 -draw 'roundrectangle 252,252 772,772 90,90' \
		-stroke none -fill white -draw 'circle 512,512 512,612' \
		-resize "$2x$2" -strip -depth 8 "$3"
}

draw '#1f6f4a' 1024 build/appicon.png
draw '#1f6f4a' 256 assets/icons/app.png
for look in idle:646b65 running:1f6f4a waiting:c98500; do
	for format in png ico; do
		draw "#${look#*:}" 64 "assets/icons/tray-${look%:*}.$format"
	done
done
