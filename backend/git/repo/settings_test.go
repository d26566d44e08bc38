//go:build unix

package repo

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
)

// personWith gives the test a home folder, in which it runs a script.
func personWith(t *testing.T, script string) (home string) {
	t.Helper()
	home = realPath("", t.TempDir())
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": "", "GIT_CONFIG_NOSYSTEM": "1"} {
		t.Setenv(name, value)
	}
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = home
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return home
}

func nothingWritten(string) bool { return false }

// asGitReads returns a key's value once the settings have been written out.
func asGitReads(t *testing.T, settings api.GitSettings, key string) string {
	t.Helper()
	git := exec.Command("git", "config", "--file", "-", "--default", "", key)
	git.Dir, git.Stdin = "/", strings.NewReader(FormatSettings(settings.Values...))
	output, err := git.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return strings.TrimSuffix(string(output), "\n")
}

func TestEachFolderHasTheSettingsThatHoldInIt(t *testing.T) {
	home := personWith(t, `printf '\357\273\277[user]\r\nname = Zo\303\253 \\"Z\\"\r\nemail = home@example.com\r\n' > .gitconfig
		printf '[core]\r\nautocrlf\r\n' >> .gitconfig
		git config --global includeIf.gitdir:~/work/.path work.inc; git config -f work.inc user.email work@example.com
		for r in work/shop own included broken; do git init -q $r; done; mkdir work/shop/web work/new
		git -C own config user.email local@example.com; git -C included config include.path ~/work.inc; echo '[' >> broken/.git/config
		mkdir -p .config/git; echo .env.local > .config/git/ignore
		echo '*.png binary' > attrs; git config --global core.attributesFile '~/attrs'`)
	for folder, email := range map[string]string{
		"work/shop": "work", "work/shop/web": "work", "work/new": "work", "included": "work", "own": "home", "broken": "home", "": "home",
	} {
		if folder != "" {
			folder = filepath.Join(home, folder)
		}
		settings := ReadSettings(t.Context(), folder, nothingWritten)
		got := []string{asGitReads(t, settings, "user.name"), asGitReads(t, settings, "user.email"), asGitReads(t, settings, "core.autocrlf"),
			string(settings.Ignore), string(settings.Attributes)}
		if want := []string{`Zoë "Z"`, email + "@example.com", "true", ".env.local\n", "*.png binary\n"}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", folder, got, want)
		}
	}
}

func TestNoProgramAndNoCredentialIsCarried(t *testing.T) {
	for want, lines := range map[bool]string{
		true: `pull.rebase true
			core.eol crlf
			init.defaultbranch trunk
			alias.lg log --graph --pretty=format:'%h %s'
			url.https://example.com/.insteadof git@example.com:`,
		false: `http.extraheader Authorization: Bearer made-up
			http.https://example.com/.extraheader Authorization: Basic made-up
			http.proxy http://me:made-up@example.com
			url.https://made-up@example.com/.insteadof https://example.com/
			url.https://me:made-up@example.com/.pushinsteadof ex:
			url.https://example.com/.insteadof https://me:made-up@example.com/
			url.https://example.com/?token=x.insteadof ex:
			url.https://example.com/Made0up1Token2345678/.insteadof ex:
			url.git@example.com:.insteadof https://example.com/
			credential.helper store
			credential.username made-up
			lfs.https://me:made-up@example.com/.access basic
			github.token made-up
			sendemail.smtppass made-up
			alias.x !true
			alias.p push https://made-up@example.com/r
			alias.c clone -c http.extraHeader=made-up
			core.hookspath hooks
			core.fsmonitor x
			core.editor x
			core.ignorecase true
			commit.gpgsign true
			filter.crypt.required true
			merge.ours.name ours`,
	} {
		for line := range strings.Lines(lines) {
			if key, value, _ := strings.Cut(strings.TrimSpace(line), " "); carried(key, value) != want {
				t.Errorf("%s %s: carried is not %v", key, value, want)
			}
		}
	}
}

func TestOnlyTheIgnoreFileIsReadAsOne(t *testing.T) {
	home := personWith(t, `echo made-up > private; git init -q shop; git -C shop config core.excludesFile ~/private
		mkdir dotfiles; echo mine > dotfiles/gitignore; ln -s dotfiles/gitignore .gitignore; git config --global core.excludesFile ~/.gitignore`)
	expect := func(what string, written func(string) bool, want string) {
		t.Helper()
		if got := string(ReadSettings(t.Context(), home+"/shop", written).Ignore); got != want {
			t.Errorf("%s: got %q, want %q", what, got, want)
		}
	}
	allWritten := func(string) bool { return true }
	expect("in shared dotfiles", allWritten, "mine\n")
	if err := os.Remove(home + "/dotfiles/gitignore"); err != nil || os.Symlink("../private", home+"/dotfiles/gitignore") != nil {
		t.Fatal("no symlink", err)
	}
	expect("by a symlink to another file", nothingWritten, "")
	if err := exec.Command("git", "config", "--global", "core.excludesFile", "~/private").Run(); err != nil {
		t.Fatal(err)
	}
	expect("named by a config that an agent can write", allWritten, "")
}
