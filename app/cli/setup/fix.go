package setup

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"

	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/internal/terminal"
	"paddock/backend/api"
	"paddock/backend/remote/ssh"
)

// FixOptions says which remedies the person wants.
type FixOptions struct {
	Yes bool
	// Named are the only ones to offer, if there are any.
	Named []string
}

// Fix checks, fixes and checks again, until no remedy is left to offer. It returns the last checks.
func Fix(ctx context.Context, c *session.Session, options FixOptions) ([]api.Check, error) {
	offered := map[string]bool{}
	checks, err := c.Checks(ctx, c.Endpoint())
	for err == nil {
		at := slices.IndexFunc(checks, func(check api.Check) bool {
			return check.Remedy != nil && !offered[check.Remedy.ID] && (len(options.Named) == 0 || slices.Contains(options.Named, check.Remedy.ID))
		})
		if at < 0 {
			break
		}
		offered[checks[at].Remedy.ID] = true
		var applied bool
		if applied, err = offer(ctx, c, checks[at], options); applied && err == nil {
			c.Out.Note("Checking again.")
			checks, err = c.Checks(ctx, c.Endpoint())
		}
	}
	if at := slices.IndexFunc(options.Named, func(id string) bool { return !offered[id] }); err == nil && at >= 0 {
		err = api.Errorf(api.CodeNotFound, "No check offers the fix %.60q now.", options.Named[at]).
			Then("`paddock doctor` names those that are offered.")
	}
	return checks, err
}

// offer shows a remedy, and applies it after a yes. A warning's is never applied unless it is asked for.
func offer(ctx context.Context, c *session.Session, check api.Check, options FixOptions) (applied bool, err error) {
	remedy, needed := *check.Remedy, check.Status == api.Fail || len(options.Named) > 0
	asks := !options.Yes && c.In.Interactive
	switch {
	case !asks && !options.Yes && len(options.Named) > 0:
		return false, api.Errorf(api.CodeUnconfirmed, "There is no terminal to ask in.").Then("Add --yes to apply the fix.")
	case !asks && (!options.Yes || !needed):
		return false, nil
	}
	c.Out.Note("%s\n%s", output.Indented("", check.Title+": "+check.Detail+"\n"+remedy.Title+":"), output.Indented("    ", remedy.Command))
	if remedy.Caution != "" {
		c.Out.Note("%s", output.Indented("", remedy.Caution))
	}
	// A command that another computer names is never run on this one.
	login := sshAddress(ctx, c)
	here := remedy.Asks != "" && c.In.Interactive && (!c.IsRemote() || login != "")
	if remedy.Asks == api.AsksTerminal && !here {
		if needed {
			return false, errByHand
		}
		return false, nil
	}
	if asks {
		if agreed, err := c.In.ConfirmRisk(ctx, "Do that now?"); !agreed {
			return false, err
		}
	}
	if here && c.IsRemote() {
		return true, runThere(c, login, remedy)
	} else if here {
		return true, runHere(ctx, c, remedy)
	}
	if remedy.Asks == api.AsksPassword {
		c.Out.Note("The system asks for a password, on that computer's screen.")
	}
	job, err := c.ApplyRemedy(ctx, api.ApplyRemedy{ID: remedy.ID, Digest: remedy.Digest, Endpoint: c.Endpoint()})
	if err != nil {
		return false, err
	}
	return true, progress.FollowJob(ctx, c, job)
}

var errByHand = api.Errorf(api.CodeForbidden, "That takes root, and there is no terminal in which to ask for your password.").
	Then("Run the command above on that computer, and then this one again.")

// runHere runs a remedy in this terminal, where sudo can ask for a password. Ctrl-C reaches it by itself.
func runHere(ctx context.Context, c *session.Session, remedy api.Remedy) error {
	cmd := exec.Command("/bin/sh", "-ec", remedy.Command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Dir = c.In.Stdin, terminal.Bare(c.Out.Stderr), terminal.Bare(c.Out.Stderr), "/"
	if err := cmd.Run(); err != nil {
		return errors.Join(ctx.Err(), api.Errorf(api.CodeUnavailable, "The fix failed: %v.", err).
			Then("Its output says why. Fix that, and try again."))
	}
	return nil
}

// sshAddress is empty unless the command is aimed at a remote that was added by SSH.
func sshAddress(ctx context.Context, c *session.Session) string {
	if !c.IsRemote() {
		return ""
	}
	remotes, _ := c.Remotes(ctx) // then the person is told to log in by hand
	for _, remote := range remotes {
		if strings.EqualFold(remote.Name, c.Location()) && strings.HasPrefix(remote.Address, ssh.Scheme) {
			return remote.Address
		}
	}
	return ""
}

// runThere has a server apply its own remedy, with this terminal for sudo's question. The next check tells how it went.
func runThere(c *session.Session, address string, remedy api.Remedy) error {
	cmd, err := ssh.Fix(address, remedy.ID)
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.In.Stdin, terminal.Bare(c.Out.Stderr), terminal.Bare(c.Out.Stderr)
	if err := cmd.Run(); cmd.ProcessState == nil {
		return api.Errorf(api.CodeNotFound, "Paddock cannot run ssh: %v.", err).Then("Log in to the server, and run the command there.")
	}
	return nil
}
