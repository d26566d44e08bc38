// Package chat is the built-in agent: a loop between a model and a sandbox's tools, and its conversations.
package chat

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/agent/mcptools"
	"paddock/backend/api"
	"paddock/backend/network/secret"
	"paddock/backend/store"
)

// Sandboxes is what the agent needs of the sandboxes.
type Sandboxes interface {
	Get(name string) (api.Sandbox, error)
	// BeginTurn takes the checkpoint before a turn, and end the one after. The turn's context ends when the sandbox stops.
	BeginTurn(ctx context.Context, name, prompt string) (turn context.Context, end func(), err error)
	// WatchExec calls live once the command is allowed, and then with its output.
	WatchExec(ctx context.Context, name, requester string, args api.ExecArgs, live func(string)) (api.ExecResult, error)
	FileTool(ctx context.Context, name, requester, tool string, args, result any) error
	// Peek reads a file, unless that would need an approval.
	Peek(ctx context.Context, name, path string) (string, error)
	// MCPTools lists the tools of the sandbox's MCP servers, and says what is missing. If there are servers, it calls starting first.
	MCPTools(ctx context.Context, name string, starting func()) (tools []mcptools.Tool, problems []string, err error)
	CallMCP(ctx context.Context, name, requester string, tool mcptools.Tool, arguments []byte) (mcptools.Result, error)
}

// Parts are what an Agent is made of.
type Parts struct {
	Store     *store.Store
	Vault     *secret.Vault
	Sandboxes Sandboxes
	// Transport is the way to a model's server.
	Transport func(withKey bool) *http.Transport
	// Agents lists the terminal agents, whose gateways serve as defaults.
	Agents func() []api.Agent
}

// Agent runs the turns of all conversations.
type Agent struct {
	parts      Parts
	firstPause time.Duration // before the first retry
	maxSteps   int           // of one turn
	ctx        context.Context
	close      context.CancelCauseFunc
	turns      sync.WaitGroup

	mu   sync.Mutex           // guards open and each one's users; taken before a talk's own
	open map[string]*liveChat // those with a turn or a watcher, by id
}

var errServiceEnded = api.Errorf(api.CodeLost, "Paddock's service ended in the middle of this turn.").Then("Send a message to carry on.")

// New returns an Agent, which does nothing until it is used.
func New(parts Parts) *Agent {
	a := &Agent{parts: parts, firstPause: 500 * time.Millisecond, maxSteps: 200, open: map[string]*liveChat{}}
	a.ctx, a.close = context.WithCancelCause(context.Background())
	return a
}

// Close ends the turns, and returns once they are recorded.
func (a *Agent) Close() {
	a.mu.Lock()
	a.close(errServiceEnded)
	a.mu.Unlock()
	a.turns.Wait()
}

// List describes a sandbox's conversations, the latest first.
func (a *Agent) List(sandbox string) ([]api.Conversation, error) {
	if _, err := a.parts.Sandboxes.Get(sandbox); err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	stored, err := a.parts.Store.Conversations(sandbox)
	list := []api.Conversation{}
	for _, record := range stored {
		if t := a.open[record.ID]; t != nil {
			record.Conversation = t.describe()
		} else if record.State == api.TurnWorking {
			record.State = api.TurnFailed // it is repaired when it is opened
		}
		list = append(list, record.Conversation)
	}
	slices.SortFunc(list, func(a, b api.Conversation) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	return list, err
}

func notFound(sandbox, id string) error {
	return api.Errorf(api.CodeNotFound, "The sandbox %.80s has no conversation %.40q.", sandbox, id).
		Then("List them with `paddock chat %.80s --list`.", sandbox)
}

// use brings a conversation into memory, until it is released.
func (a *Agent) use(sandbox, id string) (*liveChat, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	// The store is asked even for one that is open: it goes from there with its sandbox.
	stored, err := a.parts.Store.Conversations(sandbox)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(stored, func(record store.Conversation) bool { return strings.EqualFold(record.ID, id) })
	if at < 0 {
		return nil, notFound(sandbox, id)
	}
	t := a.open[stored[at].ID]
	if t == nil {
		if t, err = loadChat(a.parts.Store, stored[at]); err != nil {
			return nil, err
		}
		a.open[t.id] = t
	}
	t.users++
	return t, nil
}

func (a *Agent) release(t *liveChat) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if t.users--; t.users == 0 {
		delete(a.open, t.id)
	}
}

// Stop ends a conversation's turn, if it has one, and returns once that is recorded.
func (a *Agent) Stop(ctx context.Context, sandbox, id string) error {
	t, err := a.use(sandbox, id)
	if err != nil {
		return err
	}
	defer a.release(t)
	return t.stop(ctx)
}

// Delete stops a conversation and forgets it.
func (a *Agent) Delete(ctx context.Context, sandbox, id string) error {
	t, err := a.use(sandbox, id)
	if err != nil {
		return err
	}
	defer a.release(t)
	if err := t.stop(ctx); err != nil {
		return err
	}
	t.change(func() {
		if err = a.parts.Store.DeleteConversation(t.id); err == nil {
			t.deleted = true
		}
	})
	return err
}
