package image

import (
	"context"
	"strings"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/text/visible"
)

const explainedLines = 6

// installation describes the job that installs an agent or an add-on.
type installation struct {
	title string
	// agent is empty for an add-on, and sandbox if none waits for it.
	agent, sandbox string
	// Those with one target take turns.
	target string
	steps  []string
}

func titlesOf(steps []agent.Step) (titles []string) {
	for _, step := range steps {
		titles = append(titles, step.Title)
	}
	return titles
}

func preparationOf(steps []agent.Step) []string {
	return append(append([]string{"Start a throw-away sandbox"}, titlesOf(steps)...), "Save the image", "Try it out")
}

// installIn runs steps in a sandbox that runs.
func (m *Manager) installIn(ctx context.Context, what installation, steps []agent.Step, session *link.Session) (*job, error) {
	what.target, what.steps = "sandbox "+what.sandbox, titlesOf(steps)
	return m.track(ctx, what, func(ctx context.Context, j *job) error {
		for _, step := range steps {
			j.Advance()
			// As for an image: no shared folder has a say, and root leaves nothing in the agent's home.
			step.Run = "cd /\n" + step.Run
			if err := install(ctx, session, step, []string{"HOME=/root", "DEBIAN_FRONTEND=noninteractive"}, nil, j); err != nil {
				return err
			}
		}
		return nil
	})
}

// track lists work as a job for as long as it takes, and returns that job.
func (m *Manager) track(ctx context.Context, what installation, work func(context.Context, *job) error) (*job, error) {
	ctx, cancel := context.WithCancel(ctx)
	j := newJob(what.sandbox, what.steps, cancel, m.Changed)
	j.agent = what.agent
	m.list(j)
	defer m.unlist(j)
	stored, _ := m.installing.LoadOrStore(what.target, make(chan struct{}, 1))
	var err error
	select {
	case stored.(chan struct{}) <- struct{}{}:
		err = work(ctx, j)
		<-stored.(chan struct{})
	case <-ctx.Done():
		err = ctx.Err()
	}
	j.Finish(ctx, err)
	switch ended := j.snapshot(); {
	case ended.State == api.JobCancelled:
		return j, api.Errorf(api.CodeConflict, "The installation of %s was cancelled.", what.title)
	case err != nil && ended.Log != "": // the job goes, and its log with it
		ofStep := ended.Log[max(0, strings.LastIndex(ended.Log, "\n==> ")):]
		lines := strings.FieldsFunc(ofStep, func(r rune) bool { return r == '\n' || r == '\r' })
		end := visible.Text(strings.Join(lines[max(0, len(lines)-explainedLines):], " · "))
		return j, api.Errorf(ended.Error.Code, "%s Its log ends: %.1000s", ended.Error.Message, end).Then("Fix that and try again.")
	}
	return j, err
}
