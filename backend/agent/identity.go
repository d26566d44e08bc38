package agent

import (
	"context"
	"os/exec"
	"strings"
	"time"
)

// GitIdentity is a git configuration with the person's name and email and nothing
// else of theirs. It is empty if they have set neither.
func GitIdentity() string {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	git := exec.CommandContext(ctx, "git", "config", "--global", "--includes", "--null", "--get-regexp", `^user\.(name|email)$`)
	git.Dir = "/" // outside any repository
	listed, _ := git.Output()
	config := ""
	for entry := range strings.SplitSeq(string(listed), "\x00") {
		if key, value, found := strings.Cut(entry, "\n"); found && len(value) < 1000 {
			config += "\t" + strings.TrimPrefix(key, "user.") + ` = "` +
				strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(value) + "\"\n"
		}
	}
	if config == "" {
		return ""
	}
	return "[user]\n" + config
}
