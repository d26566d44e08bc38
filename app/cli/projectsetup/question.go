package projectsetup

import (
	"context"
	"slices"
	"strings"

	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/client"
	"paddock/backend/git/repo"
	"paddock/backend/text/visible"
)

// holder is the client of the computer on which a folder lies, and which remembers the answers about it.
func holder(c *session.Session, onServer bool) *client.Client {
	if onServer {
		return c.Client
	}
	return c.At(api.Local)
}

// Choose puts the one question about the first folder of a new sandbox, unless it has been answered, and fills in the request's choice.
func Choose(ctx context.Context, c *session.Session, request *api.CreateSandbox) error {
	if len(request.Folders) == 0 {
		return nil
	}
	if request.FromFolder = (&api.ProjectChoice{}); c.Flag("trust") == "false" {
		return nil
	}
	folder := request.Folders[0]
	if top, found := repo.Top(folder.Path); found && request.Task != nil && !folder.OnServer { // a task is on the whole repository
		folder.Path = top
	}
	q := question{c: c, holder: holder(c, folder.OnServer), path: folder.Path}
	offer, err := q.holder.ProjectOffer(ctx, folder.Path)
	if err != nil {
		request.FromFolder = nil
		return ctx.Err() // sharing the folder fails, in better words
	}
	if request.Isolation == api.Host {
		if slices.ContainsFunc(offer.Parts, isFile) {
			c.Out.Note("%s is not used: with host isolation it would act on the computer itself.", api.ProjectFileName)
		}
		return nil
	}
	offer, err = q.settle(ctx, offer, func(part api.ProjectPart) bool {
		return isFile(part) || part.Kind == api.PartDevcontainer && request.Image == "" ||
			part.Kind == api.PartSetup && !c.Given("setup") && folder.Mode != api.ReadOnly
	})
	if request.FromFolder = underFlags(c, offer.Choice); request.Image == "" && offer.Choice.Settings.Image == "" {
		request.Devcontainer = offer.Choice.Devcontainer
	}
	return err
}

// Follow returns what makes a sandbox follow its first folder's paddock.toml, or nil if it does already or is not to.
func Follow(ctx context.Context, c *session.Session, sandbox api.Sandbox) (*api.ProjectChoice, error) {
	trust, folder := c.Flag("trust"), sandbox.Folders[0]
	if trust == "false" || sandbox.Isolation == api.Host && trust == "" {
		return nil, nil
	}
	q := question{c: c, holder: holder(c, folder.Sent == ""), path: folder.Path, goOn: true}
	offer, err := q.holder.ProjectOffer(ctx, folder.Path)
	if err != nil && trust == "" {
		return nil, ctx.Err() // a workspace, or another device's folder
	} else if err == nil {
		offer, err = q.settle(ctx, offer, isFile)
	}
	if err != nil || offer.Choice.Digest == "" || offer.Choice.Digest == sandbox.ProjectFile {
		return nil, err
	}
	return underFlags(c, offer.Choice), nil
}

func isFile(part api.ProjectPart) bool { return part.Kind == api.PartFile }

// underFlags takes out what a flag switches off, since a request cannot tell that from a flag that was left out.
func underFlags(c *session.Session, choice api.ProjectChoice) *api.ProjectChoice {
	if c.Given("setup") && c.Flag("setup") == "" {
		choice.Setup, choice.Settings.Setup = "", ""
	}
	choice.Settings.Browser = choice.Settings.Browser && c.Flag("browser") != "false"
	choice.Settings.Unattended = choice.Settings.Unattended && c.Flag("unattended") != "false"
	return &choice
}

// question is about one folder.
type question struct {
	c      *session.Session
	holder *client.Client
	path   string
	// goOn is for a sandbox that exists: an agent must not be able to shut the person out by spoiling the file.
	goOn bool
}

// settle gets an answer for each part that matters and has none, from --trust or from the person, and says what is not used.
func (q question) settle(ctx context.Context, offer api.ProjectOffer, matters func(api.ProjectPart) bool) (api.ProjectOffer, error) {
	c := q.c
	trust, asks := c.Flag("trust") == "true", q.c.In.Interactive && c.Flag("yes") != "true"
	var open []api.ProjectPart
	for _, part := range offer.Parts {
		// --trust is for what the project's files say, and not for what Paddock guesses.
		trusted := trust && part.Kind != api.PartSetup
		switch {
		case !matters(part) || part.Accepted != nil && *part.Accepted:
		case part.Problem != nil && trusted:
			return offer, part.Problem
		case part.Problem != nil && asks && !q.goOn:
			return offer, part.Problem.Then("%s Or go on without the file, with --trust=false.", part.Problem.Next)
		case part.Problem != nil:
			c.Out.Note("Not used: %s", part.Problem.Error())
		case trusted || part.Accepted == nil && asks && !trust:
			open = append(open, part)
		default:
			q.noteUnused(part)
		}
	}
	if len(open) == 0 {
		return offer, nil
	}
	accept := trust
	if !trust {
		var err error
		if accept, err = q.ask(ctx, offer, open); err != nil {
			return offer, err
		}
	}
	answers := api.AnswerProject{Path: q.path}
	for _, part := range open {
		answers.Answers = append(answers.Answers, api.ProjectAnswer{Kind: part.Kind, Digest: part.Digest, Accept: accept})
	}
	return q.holder.AnswerProject(ctx, answers)
}

func (q question) noteUnused(part api.ProjectPart) {
	why := "you have not accepted it"
	switch {
	case part.Kind == api.PartSetup && part.Accepted != nil:
		return
	case part.Kind == api.PartSetup:
		q.c.Out.Note("%s was not run. To run it, add --setup %s.", part.Title, shellWord(strings.Join(part.Items[0].Lines, "\n")))
		return
	case part.Accepted != nil:
		why = "you said no to it"
	case part.Changed:
		why = "it has changed since you answered"
	}
	q.c.Out.Note("Not used: %s, as %s. Read it, and add --trust to accept it.", part.Title, why)
}

func (q question) ask(ctx context.Context, offer api.ProjectOffer, open []api.ProjectPart) (bool, error) {
	out := q.c.Out
	out.Note("For sandboxes on %s:", visible.Text(q.path))
	for _, part := range open {
		if part.Changed {
			part.Title += " (changed since you answered)"
		}
		out.Note("  %s", part.Title)
		for _, item := range part.Items {
			for _, line := range item.Lines {
				out.Note("    %-16s %s", item.Label, line)
				item.Label = ""
			}
		}
	}
	if !q.goOn {
		for _, it := range offer.PassedOver {
			out.Note("  Passed over %s. %s", visible.Text(it.File), visible.Text(it.Reason))
		}
	}
	const text = "Use this? Your answer is kept until it changes."
	// An agent can write those files, so Enter alone accepts only Paddock's own command.
	if open[0].Kind == api.PartSetup {
		return q.c.In.Confirm(ctx, text)
	}
	return q.c.In.ConfirmRisk(ctx, text)
}
