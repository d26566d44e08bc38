package guard

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var configText = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{
		"[core]", "[Remote \"o.x\"]", "[a.B]", "[a\t\"q\\\"\\z\"]", "[a.b \"\"]", "\n", "\n", "\n",
		"\r\n", "\r", " ", "\t", "\nurl = ", "\npager=", "\nBare\n",
		"x", "y-1", "\"a;b\"", "\"", "\\\n", "\\\r\n", "\\n", "\\\\", "\\", "#", ";", "=", "[", "]", "é", "\v",
	})
	return rapid.SampledFrom([]string{"[core]", "\xef\xbb\xbf[core]\n"}).Draw(t, "start") +
		strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(t, "pieces"), "")
})

func TestCuttingSettingsOutTouchesNoOther(t *testing.T) {
	claims := func(settings []setting) (list []string) {
		for _, s := range settings {
			list = append(list, s.claim())
		}
		return list
	}
	rapid.Check(t, func(t *rapid.T) {
		text := configText.Draw(t, "text")
		suspect := slices.DeleteFunc(parseConfig(text), harmless)
		cleaned, _ := withoutSettings(text, claimsOf(suspect), nil)
		want := slices.DeleteFunc(parseConfig(text), func(s setting) bool { return !harmless(s) })
		if got := parseConfig(cleaned); !slices.Equal(claims(got), claims(want)) {
			t.Fatalf("%q became %q", text, cleaned)
		}
		if slices.ContainsFunc(suspect, func(s setting) bool { return s.Key == "" }) {
			return
		}
		if kept := withSettings(cleaned, suspect); !slices.Equal(claims(parseConfig(kept)), claims(append(want, suspect...))) {
			t.Fatalf("%q came back as %q", text, kept)
		}
	})
}

func TestWhatCountsAsHarmless(t *testing.T) {
	for want, lines := range map[bool]string{
		true: `user.email=a@example.com branch.a.b.merge=refs/heads/x remote.o.url=git@example.com:a remote.o.url=ssh://[::1]/a remote.o.url=../a
			core.fsmonitor=true submodule.a.update=rebase color.diff.old=red gitflow.prefix.feature=f/`,
		false: `core.sshcommand=x core.pager=x core.editor=x core.askpass=x core.gitproxy=x
			core.alternaterefscommand=x core.worktree=/ core.attributesfile=x
			alias.a=x pager.log=x sequence.editor=x credential.helper=x credential.https://a.helper=x
			diff.external=x diff.a.textconv=x diff.a.command=x diff.tool=x
			merge.a.driver=x mergetool.a.cmd=x difftool.a.cmd=x filter.a.process=x gpg.program=x
			gpg.ssh.defaultkeycommand=x hook.a.command=x trailer.a.cmd=x
			interactive.difffilter=x sendemail.tocmd=x imap.tunnel=x tar.a.command=x browser.a.cmd=x
			man.a.cmd=x guitool.a.cmd=x instaweb.httpd=x init.templatedir=x
			uploadpack.packobjectshook=x gc.recentobjectshook=x protocol.ext.allow=always url.a.insteadof=b http.proxy=x lfs.customtransfer.a.path=x
			remote.o.vcs=x remote.o.receivepack=x remote.o.url=x::y remote.o.pushurl=x://y
			remote.o.url=-oProxyCommand remote.o.url=ssh://-oProxyCommand/a
			branch.a.remote=ext::x branch.a.mergeoptions=-sx pull.twohead=x submodule.a.update=!x includeif.a.path=x core.a.bare=x future.setting=x`,
	} {
		for line := range strings.FieldsSeq(lines) {
			if key, value, _ := strings.Cut(line, "="); harmless(setting{Key: key, Value: value}) != want {
				t.Errorf("%s: harmless is not %v", line, want)
			}
		}
	}
}
