// Package icons embeds the app's and the tray's icons. build/make-icons.sh draws them.
package icons

import "embed"

// App is the window's icon, as PNG.
//
//go:embed app.png
var App []byte

//go:embed tray-*
var tray embed.FS

// The looks of the tray icon.
const (
	Idle    = "idle"
	Running = "running"
	Waiting = "waiting"
)

// Tray returns a tray icon in the format that the operating system wants.
func Tray(look, goos string) []byte {
	extension := ".png"
	if goos == "windows" {
		extension = ".ico"
	}
	icon, _ := tray.ReadFile("tray-" + look + extension) // the names are fixed
	return icon
}
