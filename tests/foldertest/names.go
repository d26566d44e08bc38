package foldertest

import "runtime"

// NotUTF8 returns a name in Latin-1, and how Paddock spells it. A Mac's disk takes no such name, so there it is a plain one.
func NotUTF8() (name, spelled string) {
	if runtime.GOOS == "darwin" {
		return "cafe", "cafe"
	}
	return "caf\xe9", `caf\xe9`
}
