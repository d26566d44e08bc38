package gitpointer

import "testing"

func TestGitDir(t *testing.T) {
	for content, want := range map[string]string{
		"gitdir: ../a\n": "../a", "gitdir: /a\r\n\n": "/a", "gitdir:  a \n": " a ", "gitdir: a\nb": "a\nb",
		"gitdir:a": "", " gitdir: a": "", "gitdir: \n": "", "": "",
	} {
		if path, ok := GitDir(content); ok != (want != "") || ok && path != want {
			t.Errorf("%q gives %q, %v", content, path, ok)
		}
	}
}
