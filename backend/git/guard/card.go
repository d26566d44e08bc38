package guard

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

const (
	// A sandbox shows this many cards at once, which leaves room for its other requests.
	maxCards  = 20
	maxDetail = 16 << 10
	// Every client gets each card with each state, so a longer diff gives way to the detail.
	maxDiffLines = 400
	// A card that the Approver had no room for is offered again after this long.
	crowdedPause = 30 * time.Second
)

// showCards asks the oldest questions that have no card yet.
func (g *Guard) showCards() {
	shown := map[string]int{}
	oldestFirst := func(a, b *record) int { return cmp.Or(a.Time.Compare(b.Time), strings.Compare(a.ID, b.ID)) }
	for _, r := range slices.SortedFunc(maps.Values(g.records), oldestFirst) {
		if r.dismissed {
			continue
		}
		if shown[r.Sandbox]++; r.withdraw == nil && shown[r.Sandbox] <= maxCards {
			var ctx context.Context
			ctx, r.withdraw = context.WithCancel(g.ctx)
			go g.ask(ctx, r.withdraw, r.ID, r.request())
		}
	}
}

// ask keeps a card up until it is answered or withdrawn.
func (g *Guard) ask(ctx context.Context, done context.CancelFunc, id string, request approval.Request) {
	defer done()
	answered := false
	request.Act = func(keep bool) (string, error) {
		err := g.answer(id, keep)
		answered = err == nil
		return "", err
	}
	for ctx.Err() == nil {
		if _, _ = g.approver.Decide(ctx, request); answered { // any other end is no answer
			return
		}
		select {
		case <-ctx.Done():
		case <-time.After(crowdedPause):
		}
	}
}

func (r *record) request() approval.Request {
	request := approval.Request{
		Sandbox: r.Sandbox, Requester: "A program", Kind: api.KindFile, Subject: r.Path, Detail: r.detail(), Diff: r.diff(),
		Accept: "Allow the change", Refuse: "Discard the change", Stays: true,
	}
	risk, done := "", "Paddock has set it aside"
	switch {
	case r.Kind == moved:
		request.Action, request.Accept, request.Refuse = "move a git repository", "Allow the move", "Move it back"
		request.Reason = fmt.Sprintf("Your repository was moved to %s, so git on this computer now uses whatever takes its place. "+
			"Hooks and settings there are guarded too.", r.MovedTo)
		return request
	case r.Kind == closed:
		request.Action, risk, done = "make a folder unlistable", "It could hide a repository whose hooks git would run on this computer.",
			"Paddock has made it readable again"
	case len(r.Settings) > 0:
		request.Subject += ": " + r.keys()
		request.Action, risk = "change a git setting", "This setting could make git run a program on this computer, outside the sandbox."
	case r.Kind == config:
		request.Action, risk = "replace git's settings", "They could make git run a program on this computer, outside the sandbox."
	case r.Kind == pointer:
		request.Action, risk = "redirect git", "Git on this computer would take its hooks and settings from another place."
	case r.Replaced:
		request.Action, risk = "change a git hook", "Git would run it on this computer, outside the sandbox."
	default:
		request.Action, risk = "add a git hook", "Git would run it on this computer, outside the sandbox."
	}
	if r.Failure != "" {
		request.Refuse = "Dismiss"
		request.Reason = fmt.Sprintf("%s Paddock could NOT set it aside (%s). Remove it before you run git in this folder.", risk, r.Failure)
		return request
	}
	switch {
	case r.MovedTo != "":
		done += ", and moved your repository back from " + r.MovedTo
	case r.Replaced || len(r.Restored) > 0:
		done += ", and put yours back"
	}
	request.Reason = risk + " " + done + ". If you made this change, or want it, allow it."
	if r.Replaced && r.Own.Whole && r.Own.Content == r.File.Content && r.Own.Mode.Type() == r.File.Mode.Type() {
		request.Reason += fmt.Sprintf(" Only its mode has changed, from %03o to %03o.", r.Own.Mode.Perm(), r.File.Mode.Perm())
	}
	if r.leadsOn() {
		request.Reason += " That also trusts the files it leads to."
	}
	return request
}

func (r *record) keys() string {
	const most = 5
	var keys []string
	for _, entry := range r.Settings {
		if key := cmp.Or(entry.Key[:min(len(entry.Key), 100)], "a line that git cannot read"); len(keys) <= most && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if len(keys) > most {
		keys[most] = "and more"
	}
	return strings.Join(keys, ", ")
}

func (r *record) detail() string {
	text := r.File.Content
	switch {
	case r.Kind == moved || r.Kind == closed:
		return ""
	case len(r.Settings) > 0:
		text = strings.ReplaceAll(render(r.Settings), "\n\t", "\n  ")
	case !r.File.Whole:
		return "Paddock has not read this file: it is over 1 MB, unreadable, no ordinary file, or one of very many. It is at " +
			cmp.Or(r.Parked, r.Path) + "."
	case r.File.isSymlink():
		text = "A link to " + text
	case strings.Contains(text, "\x00") && !strings.HasPrefix(text, "#!"):
		return fmt.Sprintf("A binary file of %d bytes.", len(text))
	}
	// The warning comes first, where nobody can miss it.
	if len(text) > maxDetail {
		text = fmt.Sprintf("(Only the first %d of its %d bytes are shown.)\n", maxDetail, len(text)) + text[:maxDetail]
	}
	return strings.ToValidUTF8(text, string(utf8.RuneError))
}

// diff compares the person's own text with the changed one. It is empty unless it can show all that differs.
func (r *record) diff() []api.Hunk {
	isText := func(f file) bool { return f.Whole && f.Mode.IsRegular() && !strings.Contains(f.Content, "\x00") }
	var before, after string
	switch {
	case len(r.Restored) > 0:
		before, after = render(r.Restored), render(r.Settings)
	case r.Replaced && isText(r.Own) && isText(r.File):
		before, after = r.Own.Content, r.File.Content
	default:
		return nil
	}
	hunks, _ := checkpoint.DiffText(before, after)
	lines, size := 0, 0
	for _, hunk := range hunks {
		for i, line := range hunk.Lines {
			hunk.Lines[i].Text = strings.ToValidUTF8(line.Text, string(utf8.RuneError))
			lines, size = lines+1, size+len(line.Text)
		}
	}
	if lines > maxDiffLines || size > maxDetail {
		return nil
	}
	return hunks
}
