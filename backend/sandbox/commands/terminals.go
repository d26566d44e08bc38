package commands

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/internal/bounded"
	"paddock/backend/link"
	"paddock/backend/store"
	"paddock/backend/text/visible"
)

// terminalOf returns the agent that a terminal runs, and the guest's id for it.
// That is the agent's own, so that a shell sandbox's two first terminals are one.
func terminalOf(record store.Sandbox, terminal string) (program, id string, err error) {
	switch terminal {
	case api.AgentTerminal:
		return record.Agent, record.Agent, nil
	case api.ShellTerminal:
		return agent.Shell, agent.Shell, nil
	}
	for number := 2; number <= api.MaxShells; number++ {
		if terminal == api.ShellTerminal+"-"+strconv.Itoa(number) {
			return agent.Shell, agent.Shell + "/" + strconv.Itoa(number), nil // no agent's id has a slash
		}
	}
	return "", "", api.Errorf(api.CodeNotFound, "There is no terminal named %.40q.", terminal).
		Then("Choose agent, shell, or shell-2 to shell-%d.", api.MaxShells)
}

// Terminals lists those of a sandbox that have been started and not closed.
func (f *Feature) Terminals(ctx context.Context) ([]api.Terminal, error) {
	l, err := f.Sandbox.Look(ctx)
	if err != nil {
		return nil, err
	}
	var reported []api.Terminal
	if err := l.Call(ctx, link.OpTerminals, nil, &reported); err != nil {
		return nil, err
	}
	names := []string{api.AgentTerminal, api.ShellTerminal}
	for number := 2; number <= api.MaxShells; number++ {
		names = append(names, api.ShellTerminal+"-"+strconv.Itoa(number))
	}
	list := []api.Terminal{}
	for _, terminal := range names {
		_, id, _ := terminalOf(f.Sandbox.Record(), terminal)
		if at := slices.IndexFunc(reported, func(t api.Terminal) bool { return t.ID == id }); at >= 0 {
			found := reported[at]
			found.ID = terminal
			list = append(list, found)
		}
	}
	return list, nil
}

// checkFree refuses arguments for a terminal whose program runs.
func (f *Feature) checkFree(ctx context.Context, terminal string) error {
	list, err := f.Terminals(ctx)
	if slices.ContainsFunc(list, func(t api.Terminal) bool { return t.ID == terminal && !t.Ended }) {
		return api.Errorf(api.CodeConflict, "The %s of %s is running, so it cannot be given arguments.", terminal, f.Sandbox.Name).
			Then("Attach with none, or end it first.")
	}
	return err
}

// CloseTerminal ends a terminal's program, and drops its output.
func (f *Feature) CloseTerminal(ctx context.Context, terminal string) error {
	l, release, err := f.Sandbox.Use(ctx)
	if err != nil {
		return err
	}
	defer release()
	_, id, err := terminalOf(f.Sandbox.Record(), terminal)
	if err != nil {
		return err
	}
	return l.Call(ctx, link.OpCloseTerminal, id, nil)
}

// keepImage saves its input, outside the shares, and prints where.
const keepImage = `folder=$(mktemp -d "${TMPDIR:-/tmp}/pasted.XXXXXX") || exit
cat > "$folder/$1" || { rm -rf "$folder"; exit 1; }
printf %s "$folder/$1"`

// PasteImage makes an image a file inside a sandbox.
func (f *Feature) PasteImage(ctx context.Context, image []byte) (api.PastedImage, error) {
	kind, _ := strings.CutPrefix(http.DetectContentType(image), "image/")
	if !slices.Contains([]string{"png", "jpeg", "gif", "webp", "bmp"}, kind) {
		return api.PastedImage{}, api.Errorf(api.CodeInvalid, "What was pasted is not a PNG, JPEG, GIF, WebP or BMP image.").
			Then("Add other files in the Files tab.")
	}
	l, release, err := f.Sandbox.Use(ctx)
	if err != nil {
		return api.PastedImage{}, err
	}
	defer release()
	var path, complaint bounded.Head
	run := link.Run{Argv: []string{"sh", "-c", keepImage, "sh", "image." + kind}}
	code, err := l.Collect(ctx, run, bytes.NewReader(image), &path, &complaint)
	if err == nil && code != 0 {
		err = api.Errorf(api.CodeConflict, "The image could not be saved in the sandbox: %.200s", visible.Text(complaint.String())).
			Then("Check that /tmp has room there, and paste it again.")
	}
	return api.PastedImage{Path: path.String()}, err
}
