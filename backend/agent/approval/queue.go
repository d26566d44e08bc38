// Package approval decides about an agent's requests: by the rules where they
// speak, else by waiting for a person. Every decision goes into the log.
package approval

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"paddock/backend/agent/policy"
	"paddock/backend/api"
	"paddock/backend/store"
)

const (
	maxWaiting = 100 // for each sandbox
	// Every client gets all cards with each state, so a sandbox's must stay small together.
	maxWaitingBytes = 2 << 20
	maxReason       = 4096
)

// Request is something that an agent wants.
type Request struct {
	Sandbox   string
	Requester string
	Kind      api.RequestKind
	Action    string
	Subject   string
	Cwd       string
	Env       map[string]string
	// OnHost is true if the command would run on the computer itself, in no container.
	OnHost bool
	// Followed is true if the caller runs the command, and will call Finish.
	Followed bool
	// Reason, Detail, Accept and Refuse go on the card of a request that is no command.
	Reason, Detail, Accept, Refuse string
	// Diff goes there too, if Detail is a changed text.
	Diff []api.Hunk
	// Stays is set if no program waits for the answer, and a denial could undo the person's own work. The card stays up in an
	// unattended sandbox too.
	Stays bool
	// Mode is read again whenever a waiting command is checked anew.
	Mode func() api.ApprovalMode
	// Undoable, if set, is read with it. It says whether all that the command can change in shared folders can be brought back.
	Undoable func() bool
	// Act, if set, carries out a person's answer before that returns, and may name an address for
	// their client to open. If it fails, they get its error and the request waits on. No other request waits for it.
	Act func(allowed bool) (open string, err error)
}

// Ruling is how a Request ended.
type Ruling struct {
	Allowed bool
	// Reason tells the agent why it was denied.
	Reason string
	// Entry is its id in the log.
	Entry int64
}

// resolution is an outcome and who decided on it.
type resolution struct {
	outcome    api.Outcome
	by, reason string
	told       string // to the agent
	// unasked says that nobody has carried out the denial yet.
	unasked bool
}

type waiting struct {
	request Request
	card    api.Approval
	size    int             // of the card, as it is sent
	decided chan resolution // holds one
	// answering is held while an answer is carried out, and comes before the Queue's lock.
	answering sync.Mutex
	// What the rules make of a command, and when that holds. A long one takes a while to check.
	decision api.Decision
	basis    Basis
}

// Basis is all that a command's verdict depends on.
type Basis struct {
	mode     api.ApprovalMode
	rules    int64 // their revision
	undoable bool
}

// Basis returns that of a command, as it is now.
func (q *Queue) Basis(request Request) Basis {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.basisOf(request)
}

func (q *Queue) basisOf(request Request) Basis {
	return Basis{request.Mode(), q.revisions.Rules, request.Undoable != nil && request.Undoable()}
}

// Queue holds the rules and the waiting requests.
type Queue struct {
	// Unattended, if set, says whether nobody answers for a sandbox. Set it before the Queue is used.
	Unattended func(sandbox string) bool

	store   *store.Store
	changed func()
	boards  []CardSource
	// checking has a *sync.Mutex for each sandbox, which comes before mu.
	checking sync.Map

	mu        sync.Mutex // guards all below
	rules     []api.Rule
	waiting   []*waiting
	output    map[int64]string // of the commands that are running, by entry
	revisions api.Revisions
}

// NewQueue returns a Queue that calls changed when there is news for clients.
func NewQueue(db *store.Store, changed func()) (*Queue, error) {
	rules, err := db.Rules()
	// Revisions start from the clock, so that a client notices a new service too.
	start := time.Now().UnixMilli()
	return &Queue{
		store: db, changed: changed, rules: rules, output: map[int64]string{}, revisions: api.Revisions{Activity: start, Rules: start},
	}, err
}

// Decide returns once the request is allowed or denied. It waits for as long as
// ctx lasts, and withdraws the request when that ends. No answer is never a yes.
func (q *Queue) Decide(ctx context.Context, request Request) (Ruling, error) {
	if err := checkSize(request); err != nil {
		return Ruling{}, err
	}
	w := &waiting{request: request, decided: make(chan resolution, 1)}
	q.enter(w, CallOf(ctx))
	var result resolution
	select {
	case result = <-w.decided:
	case <-ctx.Done():
		w.answering.Lock()
		q.mu.Lock()
		q.resolve(w, resolution{outcome: api.Withdrawn, by: "nobody", reason: "The caller left before there was an answer."})
		q.mu.Unlock()
		w.answering.Unlock()
		result = <-w.decided
	}
	entry, err := q.log(request, result)
	if result.unasked && request.Act != nil {
		_, failure := request.Act(false)
		err = cmp.Or(err, failure)
	}
	if err == nil {
		err = ctx.Err()
	}
	return Ruling{Allowed: err == nil && result.outcome == api.Allowed, Reason: result.told, Entry: entry}, err
}

func checkSize(request Request) error {
	size := len(request.Subject)
	for name, value := range request.Env {
		size += len(name) + len(value)
	}
	if size > policy.MaxCommand || len(request.Cwd) > 4096 {
		return api.Errorf(api.CodeTooLarge, "The command is over the limit: 128 KB with its variables, and 4 KB for the path of its folder.").
			Then("Put the long part in a file, and run that.")
	}
	return nil
}

// enter decides a new request by the rules, or shows it to the person.
func (q *Queue) enter(w *waiting, call *api.CallRef) {
	request := w.request
	w.card = api.Approval{
		ID: strings.ToLower(rand.Text()[:8]), Sandbox: request.Sandbox, Location: api.Local, Kind: request.Kind,
		Subject: request.Subject, Requester: request.Requester, Action: request.Action, Cwd: request.Cwd, Env: request.Env,
		Reason: request.Reason, Detail: request.Detail, Diff: request.Diff, Accept: request.Accept, Refuse: request.Refuse,
		Call: call, CreatedAt: time.Now().UTC(),
	}
	if request.Kind == api.KindCommand {
		q.check(w)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, w)
	if q.applyRules(w) || q.denyUnattended(w) {
		return
	}
	queued, size := 0, 0
	for _, other := range q.waiting {
		if other.request.Sandbox == request.Sandbox {
			queued, size = queued+1, size+other.size
		}
	}
	encoded, _ := json.Marshal(w.card) // it holds only text and a time
	if w.size = len(encoded); queued > maxWaiting || size > maxWaitingBytes {
		const reason = "Too many requests of this sandbox are waiting for an answer."
		q.resolve(w, resolution{outcome: api.Denied, by: "Paddock", reason: reason, told: reason + " Try again when some are answered."})
	}
	q.changed()
}

// check puts a new command to the rules outside the lock, which every sandbox needs.
// A long line takes a hundred times its size to read, so a sandbox's commands take turns.
func (q *Queue) check(w *waiting) {
	turn, _ := q.checking.LoadOrStore(w.request.Sandbox, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()
	q.mu.Lock()
	rules := q.rulesOf(w.request)
	w.basis = q.basisOf(w.request)
	q.mu.Unlock()
	w.decision = policy.Decide(w.basis.mode, rules, w.command())
}

// applyRules puts a waiting command to the rules, and reports whether they decided it.
func (q *Queue) applyRules(w *waiting) bool {
	if w.request.Kind != api.KindCommand {
		return false
	}
	if now := q.basisOf(w.request); now != w.basis {
		w.basis = now
		w.decision = policy.Decide(now.mode, q.rulesOf(w.request), w.command())
	}
	decision, by := w.decision, "mode "+string(w.basis.mode)
	if len(decision.Rules) > 0 {
		var patterns []string
		for _, rule := range decision.Rules {
			patterns = append(patterns, "“"+rule.Pattern+"”")
		}
		by = "rule " + strings.Join(patterns, ", ")
	}
	switch decision.Verdict {
	case api.Allow:
		return q.resolve(w, resolution{outcome: api.Allowed, by: by})
	case api.Deny:
		return q.resolve(w, resolution{
			outcome: api.Denied, by: by, reason: decision.Reason, told: "Paddock denied this command. " + decision.Reason,
		})
	default:
		w.card.Reason, w.card.Parts, w.card.Offers = decision.Reason, decision.Parts, decision.Offers
		return false
	}
}

func (w *waiting) command() policy.Request {
	return policy.Request{Command: w.request.Subject, Env: w.request.Env, Undoable: w.basis.undoable}
}

// resolve ends a request, unless something else already has.
func (q *Queue) resolve(w *waiting, result resolution) bool {
	at := slices.Index(q.waiting, w)
	if at >= 0 {
		q.waiting = slices.Delete(q.waiting, at, at+1)
		w.decided <- result
	}
	return at >= 0
}

func (q *Queue) reconsider() {
	for _, w := range slices.Clone(q.waiting) {
		if !q.applyRules(w) {
			q.denyUnattended(w)
		}
	}
	q.changed()
}

// Waiting lists the requests that wait for a person, oldest first.
func (q *Queue) Waiting() []api.Approval {
	cards := []api.Approval{}
	for _, board := range q.boards {
		cards = append(cards, board.Cards()...)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, w := range q.waiting {
		cards = append(cards, w.card)
	}
	slices.SortStableFunc(cards, func(a, b api.Approval) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return cards
}

// Answer decides a request. The first answer counts; client says where it was given.
func (q *Queue) Answer(id string, answer api.Answer, client string) (api.Answered, error) {
	if utf8.RuneCountInString(answer.Reason) > maxReason {
		return api.Answered{}, api.Errorf(api.CodeTooLarge, "A reason can hold %d characters at most.", maxReason).Then("Shorten it.")
	}
	by := "you (" + client + ")"
	for _, board := range q.boards {
		if answered, there, err := board.Answer(id, answer, by); there {
			return answered, err
		}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	w := q.find(id)
	if w != nil {
		q.unlocked(w.answering.Lock)
		defer w.answering.Unlock()
	}
	if w == nil || q.find(id) != w {
		return api.Answered{}, api.Errorf(api.CodeNotFound, "No request with the id %.40q is waiting: it was answered or withdrawn.", id).
			Then("See those that are with `paddock approvals`.")
	}
	answered := api.Answered{Added: []api.Rule{}}
	result := resolution{outcome: api.Allowed, by: by}
	switch {
	case answer.Verdict != api.Allow:
		result.outcome, result.reason, result.told = api.Denied, answer.Reason, "The user denied this."
		if answer.Reason != "" {
			result.told = "The user denied this: " + answer.Reason
		}
	case answer.Always:
		var err error
		if answered.Added, err = q.remember(w, answer.Rules); err != nil {
			return api.Answered{}, err
		}
		result.reason = "Always allowed from now on."
	}
	if w.request.Act != nil && (w.card.Kind != api.KindURL || !answer.Elsewhere) {
		var err error
		if q.unlocked(func() { answered.Open, err = w.request.Act(result.outcome == api.Allowed) }); err != nil {
			return api.Answered{}, err
		}
	}
	q.resolve(w, result)
	q.reconsider()
	return answered, nil
}

func (q *Queue) find(id string) *waiting {
	if at := slices.IndexFunc(q.waiting, func(w *waiting) bool { return w.card.ID == id }); at >= 0 {
		return q.waiting[at]
	}
	return nil
}

// unlocked runs work that may wait, for a caller that holds d.mu.
func (q *Queue) unlocked(work func()) {
	q.mu.Unlock()
	defer q.mu.Lock()
	work()
}
