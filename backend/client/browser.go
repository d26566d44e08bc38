package client

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"time"
)

// An opener that has not failed by then is taken for the browser itself, which runs on.
const openerPatience = time.Second

// OpenBrowser shows an http or https address, to the letter, in the computer's browser.
func OpenBrowser(address string) error {
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return errors.New("only http and https addresses are opened")
	}
	cmd := opener(address)
	cmd.Dir, _ = os.UserHomeDir() // outside any project
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("no browser could be started: %w", err)
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		if err != nil {
			return fmt.Errorf("%s could not open the page: %w", cmd.Args[0], err)
		}
	case <-time.After(openerPatience):
	}
	return nil
}

// opener passes the address as one argument, with no shell between.
func opener(address string) *exec.Cmd {
	switch runtime.GOOS {
	case "darwin":
		return exec.Command("open", address)
	case "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", address)
	default:
		if browser, err := exec.LookPath(os.Getenv("BROWSER")); err == nil {
			return exec.Command(browser, address)
		}
		return exec.Command("xdg-open", address)
	}
}
