package transfer

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/git/repo"
	"paddock/backend/internal/bounded"
	"paddock/backend/text/visible"
)

// A helper that git has started, such as ssh, may outlive it and hold its output open.
const waitDelay = time.Second

var (
	// These settings say where a remote is, and how the person logs in to it.
	loginSetting = regexp.MustCompile(`^((credential|https?|url|ssh|protocol)\..*|core\.(sshcommand|askpass|gitproxy)|` +
		`remote\..*\.(proxy|proxyauthmethod|receivepack|gh-resolved|lfsurl|lfspushurl)|lfs\.(url|pushurl|.*\.access))$`)
	remoteAddress = regexp.MustCompile(`^remote\.(.+)\.(push)?url$`)
	loginInURL    = regexp.MustCompile(`://[^/@\s]+@`)
	webAddress    = regexp.MustCompile(`https?://[!-~]+`)
)

// Remote returns the git remote that a branch from that base is pushed to.
func (o *Original) Remote(base string) (string, error) {
	var names []string
	for _, s := range o.settings {
		if match := remoteAddress.FindStringSubmatch(s.key); match != nil && !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	branch := "branch." + base
	choices := []string{o.setting(branch + ".pushremote"), o.setting("remote.pushdefault"), o.setting(branch + ".remote"), "origin"}
	for _, name := range choices {
		if slices.Contains(names, name) {
			return name, nil
		}
	}
	switch len(names) {
	case 0:
		return "", api.Errorf(api.CodeConflict, "The repository in %s has no remote to push to.", o.Folder).
			Then("Add one with `git remote add origin URL`, and try again.")
	case 1:
		return names[0], nil
	}
	return "", api.Errorf(api.CodeConflict, "The repository in %s has several remotes, and none is origin.", o.Folder).
		Then("Choose one with `git config remote.pushDefault NAME`, and try again.")
}

// online runs git or gh with the person's login, away from their files. It returns the output, and the complaint of a failure.
func (o *Original) online(ctx context.Context, program string, args ...string) (output, complaint string, err error) {
	extra := []setting{{"core.hookspath", os.DevNull}}
	for _, s := range o.settings {
		if remoteAddress.MatchString(s.key) {
			if strings.HasPrefix(s.value, ".") {
				s.value = filepath.Join(o.Folder, s.value)
			}
			extra = append(extra, s)
		}
	}
	git, err := repo.FindGit()
	if err != nil {
		return "", ErrNoGit.Error(), ErrNoGit
	}
	cmd := exec.CommandContext(ctx, program, args...)
	if program == "git" {
		cmd = repo.Git(ctx, args...)
	}
	var search []string
	if first, _ := exec.LookPath("git"); first != git { // gh and git-lfs run the first git that they find
		search = []string{"PATH=" + filepath.Dir(git) + string(filepath.ListSeparator) + os.Getenv("PATH")}
	}
	cmd.Env = slices.Concat(withoutGitVariables(), search, o.variables(loginSetting, extra...),
		ownVariables("GIT_SSH", "GIT_ASKPASS", "GIT_SSL_", "GIT_PROXY_"),
		[]string{"GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0", "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1"})
	var out, errs bounded.Head
	// No variable names the repository, since one on this computer that is pushed to would be taken for it.
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = o.scratch.dir, &out, &errs, waitDelay
	if err = cmd.Run(); errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	} else if err != nil {
		complaint = strings.Join(strings.Fields(cmp.Or(errs.String(), err.Error())), " ")
	}
	return out.String(), visible.Text(loginInURL.ReplaceAllString(complaint, "://")), err
}

// Push sends a commit as a branch of a remote. It replaces history there only if the branch is still at last, which may be empty.
func (o *Original) Push(ctx context.Context, remote, branch, tip, last string) error {
	args := []string{"push", "--quiet", "--no-verify"}
	if last != "" && !o.Contains(ctx, tip, last) {
		args = append(args, "--force-with-lease="+heads+branch+":"+last)
	}
	var complaint string
	var err error
	if exists(o.Common, "lfs/objects") && o.setting("filter.lfs.process") != "" {
		complaint, err = o.pushLFS(ctx, remote, branch, tip)
	}
	if err == nil {
		_, complaint, err = o.online(ctx, "git", append(args, "--", remote, tip+":"+heads+branch)...)
	}
	if err != nil {
		return api.Errorf(api.CodeConflict, "The push of %s to %s failed (%s).", branch, remote, complaint).
			Then("The branch is in %s. See to the cause, with `git push %s %s` there if that helps, and try again.", o.Folder, remote, branch)
	}
	_, _ = o.own(ctx, "update-ref", "refs/remotes/"+remote+"/"+branch, tip) // else the next fetch does
	return nil
}

// pushLFS does what Git LFS's own hook would. That goes by refs, to tell what the remote has.
func (o *Original) pushLFS(ctx context.Context, remote, branch, tip string) (complaint string, err error) {
	refs, _ := o.Refs() // without them, it offers more than it must
	written := map[string]string{heads + branch: tip + "\n"}
	for ref, id := range refs {
		if strings.HasPrefix(ref, "refs/remotes/"+remote+"/") {
			written["packed-refs"] += id + " " + ref + "\n"
		}
	}
	if err := writeFiles(o.scratch.dir, written); err != nil {
		return err.Error(), err
	}
	_, complaint, err = o.online(ctx, "git", "lfs", "push", remote, branch)
	return complaint, err
}

// CheckGitHubCLI fails unless a pull request can be opened from this computer.
func CheckGitHubCLI() error {
	if _, err := exec.LookPath("gh"); err != nil {
		return api.Errorf(api.CodeUnavailable, "A pull request takes the GitHub CLI, gh, which is not installed on this computer.").
			Then("Install it and run `gh auth login`, or only push the branch (--push) and open the pull request yourself.")
	}
	return nil
}

// OpenPullRequest returns the address of a new one for a branch that was pushed, or of the one that it has. The base may be empty.
func (o *Original) OpenPullRequest(ctx context.Context, branch, base, title, body string) (string, error) {
	args := []string{"pr", "create", "--head", branch, "--title", title, "--body", body}
	if base != "" {
		args = append(args, "--base", base)
	}
	output, complaint, err := o.online(ctx, "gh", args...)
	if _, existing, found := strings.Cut(complaint, "already exists"); found { // gh tells that in no other way
		output, err = existing, nil
	}
	if address := webAddress.FindString(output); err == nil && address != "" {
		return address, nil
	}
	return "", api.Errorf(api.CodeConflict, "%s was pushed, but gh opened no pull request (%s).", branch, cmp.Or(complaint, "it named none")).
		Then("Check `gh auth status`, and try again.")
}
