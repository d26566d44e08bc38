// Package service embeds paddock-service, so that paddock works when it is copied elsewhere alone.
package service

import _ "embed"

// Packed is the program, compressed with gzip. The file in the checkout is empty, and build/cli.sh lays the real one over it.
//
//go:embed paddock-service.gz
var Packed string
