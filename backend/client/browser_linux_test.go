package client

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestBrowserGetsWebAddressesAloneAndToTheLetter(t *testing.T) {
	browser := filepath.Join(t.TempDir(), "browser")
	if err := os.WriteFile(browser, []byte("#!/bin/sh\nprintf %s \"$*\" >> \"$0.got\"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("BROWSER", browser)
	for _, address := range []string{"file:///etc/hosts", "javascript:alert(1)", "vscode://x", "--help", "https:", ""} {
		if OpenBrowser(address) == nil {
			t.Errorf("%q was opened", address)
		}
	}
	const login = "https://login.example/authorize?state=a~b*c!(d)&scope=x+y%20z;$w&redirect_uri=http%3A%2F%2Flocalhost%3A1455#end"
	if err := OpenBrowser(login); err != nil {
		t.Fatal(err)
	}
	var got []byte
	for ; len(got) == 0; time.Sleep(time.Millisecond) {
		got, _ = os.ReadFile(browser + ".got")
	}
	if string(got) != login {
		t.Errorf("the browser got %s", got)
	}

	t.Setenv("BROWSER", "")
	t.Setenv("PATH", t.TempDir())
	if OpenBrowser(login) == nil {
		t.Error("a computer with no browser gave no error")
	}
}
