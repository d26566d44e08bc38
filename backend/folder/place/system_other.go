//go:build !linux

package place

import "os"

// hold opens nothing here, so a moved folder is found only by Search.
func hold(string) *os.File { return nil }

func whereIs(*os.File) (path string, deleted bool) { return "", false }
