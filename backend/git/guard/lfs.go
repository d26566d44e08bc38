package guard

import "regexp"

// lfsHook matches the hooks that Git LFS writes whenever it finds them missing. Its versions word the message
// differently, so any is taken that the shell cannot expand.
var lfsHook = regexp.MustCompile(`^#!/bin/sh\n` +
	`command -v git-lfs >/dev/null 2>&1 \|\| \{ (echo >&2|printf >&2 "\\n%s\\n\\n") "([\w .,;'/()-]|\\n)*"; exit 2; \}\n` +
	`git lfs (pre-push|post-checkout|post-commit|post-merge) "\$@"\n$`)

// isLFSHook reports whether a hook only calls the person's own Git LFS, and replaces no other of theirs.
func (s *survey) isLFSHook(it *item) bool {
	own, hasOwn := s.state.Own[it.path]
	return it.file.Mode.IsRegular() && lfsHook.MatchString(it.file.Content) && (!hasOwn || lfsHook.MatchString(own.Content))
}
