package approval

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"paddock/backend/agent/policy"
	"paddock/backend/api"
	"paddock/backend/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type rig struct {
	*Queue
	t    *testing.T
	news chan struct{}
}

func newRig(t *testing.T) *rig {
	db := must(store.Open(filepath.Join(t.TempDir(), "paddock.db")))
	t.Cleanup(func() { db.Close() })
	must(0, db.SaveSandbox(store.Sandbox{Name: "shop"}))
	r := &rig{t: t, news: make(chan struct{}, 1)}
	r.open(db)
	return r
}

func (r *rig) open(db *store.Store) {
	r.Queue = must(NewQueue(db, func() {
		select {
		case r.news <- struct{}{}:
		default:
		}
	}))
}

func command(sandbox string, mode api.ApprovalMode, line string) Request {
	return Request{Sandbox: sandbox, Kind: api.KindCommand, Subject: line, Mode: func() api.ApprovalMode { return mode }}
}

type result struct {
	Ruling
	err error
}

// ask returns once the request waits for a person.
func (r *rig) ask(ctx context.Context, request Request) (id string, done <-chan result) {
	r.t.Helper()
	before, ended := len(r.Waiting()), make(chan result, 1)
	go func() {
		ruling, err := r.Decide(ctx, request)
		ended <- result{ruling, err}
	}()
	for len(r.Waiting()) == before {
		select {
		case <-r.news:
		case got := <-ended:
			r.t.Fatalf("%s did not ask: %+v", request.Subject, got)
		}
	}
	return r.Waiting()[before].ID, ended
}

func (r *rig) entries() []api.Activity { return must(r.Activity(store.ActivityQuery{Limit: 1000})) }

func TestFirstAnswerAloneCounts(t *testing.T) {
	r := newRig(t)
	for range 20 {
		id, done := r.ask(t.Context(), command("shop", api.ApprovalAlways, "ls"))
		var answers sync.WaitGroup
		taken := make(chan api.Verdict, 4)
		for _, verdict := range []api.Verdict{api.Allow, api.Deny, "", api.Allow} {
			answers.Go(func() {
				if _, err := r.Answer(id, api.Answer{Verdict: verdict, Reason: "not now"}, "cli"); err == nil {
					taken <- verdict
				}
			})
		}
		answers.Wait()
		if got := <-done; len(taken) != 1 || got.Allowed != (<-taken == api.Allow) || !got.Allowed && !strings.Contains(got.Reason, "not now") {
			t.Fatalf("got %+v", got)
		}
	}
	if log := r.entries(); len(log) != 20 || log[0].DecidedBy != "you (cli)" {
		t.Errorf("the log: %+v", log)
	}
}

func TestRequestIsWithdrawnWithItsCaller(t *testing.T) {
	r := newRig(t)
	ctx, leave := context.WithCancel(t.Context())
	id, done := r.ask(ctx, command("shop", api.Allowlist, "ls"))
	leave()
	if got := <-done; got.Allowed || !errors.Is(got.err, context.Canceled) ||
		len(r.Waiting()) != 0 || r.entries()[0].Outcome != api.Withdrawn {
		t.Errorf("got %+v, %+v", got, r.entries())
	}
	if _, err := r.Answer(id, api.Answer{Verdict: api.Allow, Always: true}, "cli"); !api.HasCode(err, api.CodeNotFound) ||
		len(r.Rules()) != 0 {
		t.Errorf("a late answer: %v", err)
	}
}

func TestAlwaysDecidesOthersAndLasts(t *testing.T) {
	for _, line := range []string{"cd sub && npm test", "echo x > keep.txt", "ls *.go"} {
		r := newRig(t)
		request := command("shop", api.Allowlist, line)
		id, first := r.ask(t.Context(), request)
		_, second := r.ask(t.Context(), request)
		r.ask(t.Context(), command("blog", api.Allowlist, line))
		r.ask(t.Context(), command("shop", api.Allowlist, line+"; touch x"))
		must(r.Answer(id, api.Answer{Verdict: api.Allow, Always: true}, "cli"))
		if !(<-first).Allowed || !(<-second).Allowed || len(r.Waiting()) != 2 {
			t.Errorf("%s: waiting: %+v", line, r.Waiting())
		}
		r.open(r.store)
		if !must(r.Decide(t.Context(), request)).Allowed {
			t.Errorf("%s is not allowed after reopening", line)
		}
	}
}

func TestAlwaysThatWouldNotHoldIsRefused(t *testing.T) {
	r := newRig(t)
	file := Request{Sandbox: "shop", Kind: api.KindFile, Subject: "ls"}
	for _, request := range []Request{command("shop", api.Allowlist, "ls . && pwd"), command("shop", api.ApprovalAlways, "ls ."), file} {
		id, _ := r.ask(t.Context(), request)
		if _, err := r.Answer(id, api.Answer{Verdict: api.Allow, Always: true, Rules: []api.Rule{{Pattern: "ls *"}}}, "cli"); err == nil {
			t.Errorf("%s was answered", request.Subject)
		}
	}
	if len(r.Rules()) != 0 || len(r.Waiting()) != 3 {
		t.Errorf("rules: %v; waiting: %v", r.Rules(), r.Waiting())
	}
}

func TestDenyRuleWinsInEveryMode(t *testing.T) {
	r := newRig(t)
	_, waiting := r.ask(t.Context(), command("shop", api.Allowlist, "git push origin"))
	added := must(r.AddRules(api.RulesFrom("", []string{"git *"}, []string{"git push *"})))
	if got := <-waiting; got.Allowed {
		t.Errorf("the waiting one: %+v", got)
	}
	for _, mode := range []api.ApprovalMode{api.AllowAlways, api.Allowlist, api.ApprovalAlways} {
		if got := must(r.Decide(t.Context(), command("shop", mode, "git push origin"))); got.Allowed ||
			r.entries()[0].DecidedBy != "rule “git push *”" {
			t.Errorf("%s: %+v, %+v", mode, got, r.entries()[0])
		}
	}
	must(0, r.DeleteRule(added[1].ID))
	if got := must(r.Try(api.Sandbox{Name: "shop", Approval: api.Allowlist}, "git push origin", true)); got.Verdict != api.Allow {
		t.Errorf("without the rule: %+v", got)
	}
}

func TestNewModeDecidesCommandsAndNoFile(t *testing.T) {
	r := newRig(t)
	var mode atomic.Value
	mode.Store(api.ApprovalMode("unknown"))
	request := Request{Sandbox: "shop", Kind: api.KindCommand, Subject: "ls", Mode: func() api.ApprovalMode {
		return mode.Load().(api.ApprovalMode)
	}}
	_, done := r.ask(t.Context(), request)
	request.Kind = api.KindFile
	r.ask(t.Context(), request)
	must(0, r.AddRulesWith(nil, func() error {
		mode.Store(api.AllowAlways)
		return nil
	}))
	if !(<-done).Allowed || len(r.Waiting()) != 1 {
		t.Errorf("waiting: %+v", r.Waiting())
	}
}

func TestLimits(t *testing.T) {
	r := newRig(t)
	if got, err := r.Decide(t.Context(), command("shop", api.AllowAlways, strings.Repeat("x", policy.MaxCommand+1))); got.Allowed ||
		!api.HasCode(err, api.CodeTooLarge) {
		t.Errorf("a long command: %+v, %v", got, err)
	}
	for range maxWaiting {
		r.ask(t.Context(), command("shop", api.Allowlist, "ls"))
	}
	if got := must(r.Decide(t.Context(), command("shop", api.Allowlist, "ls"))); got.Allowed || !strings.Contains(got.Reason, "Too many") {
		t.Errorf("one too many: %+v", got)
	}
	r.ask(t.Context(), command("blog", api.Allowlist, "ls"))
}

func TestLog(t *testing.T) {
	r := newRig(t)
	request := command("shop", api.AllowAlways, "make")
	request.Env = map[string]string{"B": "made-up", "A": "made-up"}
	entry := must(r.Decide(t.Context(), request)).Entry
	r.Output(entry, strings.Repeat("é", liveOutput)+"end")
	if got := r.entries()[0]; got.Subject != "A=… B=… make" || !got.Running || len(got.Output) != liveOutput-1 {
		t.Errorf("running: %q, %t, %d bytes", got.Subject, got.Running, len(got.Output))
	}
	r.Finish(entry, new(3))
	if got := r.entries()[0]; got.Running || *got.ExitCode != 3 || len(got.Output) > keptOutput || !strings.HasSuffix(got.Output, "éend") {
		t.Errorf("finished: %+v", got)
	}
	entry = must(r.Decide(t.Context(), request)).Entry
	r.Output(entry, "The sandbox has stopped.")
	r.Finish(entry, nil)
	if got := r.entries(); !got[0].Interrupted || got[1].Interrupted {
		t.Errorf("only the newest was cut short: %+v", got[0])
	}
	request.Followed = true
	must(r.Decide(t.Context(), request))
	if got := r.entries()[0]; !got.Interrupted {
		t.Errorf("one that no service follows any more: %+v", got)
	}
	r.store.Close()
	if got, err := r.Decide(t.Context(), request); got.Allowed || err == nil {
		t.Errorf("with no log to write to: %+v, %v", got, err)
	}
}

func TestGlobalAllowRulesDoNotHoldOnTheHost(t *testing.T) {
	r := newRig(t)
	must(r.AddRules(append(api.RulesFrom("", []string{"cat *", "make"}, []string{"rm *"}), api.RulesFrom("shop", []string{"ls"}, nil)...)))
	for line, want := range map[string]api.Verdict{"cat /etc/passwd": api.Ask, "make": api.Ask, "rm x": api.Deny, "ls": api.Allow} {
		if got := must(r.Try(api.Sandbox{Name: "shop", Isolation: api.Host, Approval: api.Allowlist}, line, false)); got.Verdict != want {
			t.Errorf("%s: %+v", line, got)
		}
	}
	request := command("shop", api.Allowlist, "make && cat x")
	request.OnHost = true
	id, done := r.ask(t.Context(), request)
	_, err := r.Answer(id, api.Answer{Verdict: api.Allow, Always: true, Rules: []api.Rule{{Pattern: "make"}}}, "cli")
	if !api.HasCode(err, api.CodeInvalid) {
		t.Errorf("rules that lean on a global one: %v", err)
	}
	if added := must(r.Answer(id, api.Answer{Verdict: api.Allow, Always: true}, "cli")).Added; len(added) != 2 || !(<-done).Allowed {
		t.Errorf("always: %+v", added)
	}
}

func TestModeAndRulesChangeTogether(t *testing.T) {
	r := newRig(t)
	var mode atomic.Value
	mode.Store(api.ApprovalAlways)
	request := command("shop", "", "git push origin")
	request.Mode = func() api.ApprovalMode { return mode.Load().(api.ApprovalMode) }
	_, done := r.ask(t.Context(), request)
	save := func(rules []api.Rule) error {
		return r.AddRulesWith(rules, func() error {
			err := r.store.SaveSandbox(store.Sandbox{Name: "shop", Approval: api.AllowAlways}, rules...)
			if err == nil {
				mode.Store(api.AllowAlways)
			}
			return err
		})
	}
	deny := api.RulesFrom("shop", nil, []string{"git push *"})
	if save(append(deny, api.RulesFrom("no such sandbox", []string{"ls"}, nil)...)) == nil ||
		len(must(r.store.Rules())) > 0 || must(r.store.Sandboxes())[0].Approval != "" {
		t.Error("half of a change was stored")
	}
	if must(0, save(deny)); (<-done).Allowed {
		t.Error("the new mode counted before the new rule")
	}
}

func TestAStoredRuleThatCannotMatchIsFlagged(t *testing.T) {
	r := newRig(t)
	stored := api.RulesFrom("", nil, []string{"curl * | sh", "curl *"})
	if _, err := r.AddRules(stored); !api.HasCode(err, api.CodeInvalid) || len(r.Rules()) > 0 {
		t.Fatalf("added: %v", err)
	}
	must(r.store.AddRules(stored))
	r.open(r.store)
	if got := r.CheckedRules(); got[0].Problem == nil || !strings.Contains(got[0].Problem.Next, "`curl *`") || got[1].Problem != nil {
		t.Errorf("listed: %+v", got)
	}
}

func TestACardNamesItsCall(t *testing.T) {
	r, call := newRig(t), api.CallRef{Conversation: "first", Seq: 3}
	r.ask(ForCall(t.Context(), call), command("shop", api.ApprovalAlways, "ls"))
	r.ask(t.Context(), command("shop", api.ApprovalAlways, "ls"))
	if cards := r.Waiting(); *cards[0].Call != call || cards[1].Call != nil {
		t.Errorf("cards: %+v", cards)
	}
}
