// Command paddock-desktop is Paddock's window.
package main

import (
	"fmt"
	"os"

	"paddock/app/desktop"
	"paddock/frontend"
)

func main() {
	if err := desktop.Run(frontend.Files()); err != nil {
		fmt.Fprintln(os.Stderr, "paddock-desktop:", err)
		os.Exit(1)
	}
}
