package docker

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/bounded"
	"paddock/backend/link"
	"paddock/backend/text/visible"
)

// notice tells an agent what it has.
const notice = "This sandbox has a Docker of its own, which runs already: use docker and docker compose, with no sudo. " +
	"A published port answers on localhost. From a container, this sandbox's localhost is " + link.DockerHostName + ". " +
	"Containers reach the same hosts as you, by name and over TCP only. docker pause, top and stats do not work.\n"

var parts = []api.InnerPart{
	{ID: link.PartRun, Title: "Running containers"},
	{ID: link.PartBuild, Title: "Building images"},
	{ID: link.PartPorts, Title: "Publishing ports"},
	{ID: link.PartNames, Title: "Containers reaching each other by name"},
	{ID: link.PartRelay, Title: "Containers reaching the relay"},
	{ID: link.PartCompose, Title: "Compose"},
}

// startEngine has a guest start its engine, unless that runs.
func startEngine(ctx context.Context, session *link.Session) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	_, err := ask(ctx, session, "start", true)
	return err
}

// try waits for the engine, and finds out which parts of it work.
func try(ctx context.Context, session *link.Session) api.InnerEngine {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	answer, err := ask(ctx, session, "try", false)
	if err != nil {
		return failed(err)
	}
	return readTrials(answer)
}

// awaitEnd returns why the engine has ended, once it has, or the link has.
func awaitEnd(ctx context.Context, session *link.Session) error {
	for {
		words, err := ask(ctx, session, "await", false)
		if err == nil {
			return api.Errorf(api.CodeUnavailable, "Docker has ended: %s.", quote(words)).Then("Its log is %s, inside.", link.DockerLog)
		}
		// What waited was killed, or could not start under the sandbox's caps.
		select {
		case <-session.Done():
			return err
		case <-ctx.Done():
			return err
		case <-time.After(10 * time.Second):
		}
	}
}

// failed describes an engine that does not run.
func failed(cause error) api.InnerEngine {
	return api.InnerEngine{State: api.InnerFailed, Reason: api.AsError(cause).Error()}
}

// readTrials reads what a guest has found. That is the agent's word, so it is bounded and escaped, and silence is no success.
func readTrials(answer string) api.InnerEngine {
	var trials []link.Trial
	_ = json.Unmarshal([]byte(answer), &trials) // then nothing was tried
	failure := func(part string) string {
		if at := slices.IndexFunc(trials, func(trial link.Trial) bool { return trial.Part == part }); at >= 0 {
			return quote(trials[at].Failure)
		}
		return "it was not tried"
	}
	if why := failure(link.PartEngine); why != "" {
		return failed(errNoStart(why))
	}
	found := api.InnerEngine{State: api.InnerRunning}
	for _, part := range parts {
		part.Reason = failure(part.ID)
		part.Works = part.Reason == ""
		found.Parts = append(found.Parts, part)
	}
	return found
}

// whole reports whether an engine runs, and every part of it works.
func whole(found api.InnerEngine) bool {
	return found.State == api.InnerRunning && !slices.ContainsFunc(found.Parts, func(part api.InnerPart) bool { return !part.Works })
}

func errNoStart(why string) *api.Error {
	return api.Errorf(api.CodeUnavailable, "Docker does not start: %s.", strings.TrimSuffix(why, ".")).
		Then("Its log is %s, inside.", link.DockerLog)
}

func quote(text string) string {
	const most = 600
	return visible.Text(strings.ToValidUTF8(text[:min(len(text), most)], ""))
}

func ask(ctx context.Context, session *link.Session, command string, root bool) (string, error) {
	var answer strings.Builder
	limited := bounded.Writer(&answer, 64<<10, bounded.ErrTooLarge)
	code, err := session.Script(ctx, link.Run{Argv: []string{link.GuestPath, link.DockerCommand, command}, Root: root}, limited)
	if err == nil && code != 0 {
		err = errNoStart(quote(strings.TrimSpace(strings.TrimPrefix(answer.String(), "paddock-guest: "))))
	}
	return answer.String(), err
}
