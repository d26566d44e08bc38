//go:build unix

package chat

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"paddock/backend/agent/mcptools"
	"paddock/backend/api"
	"paddock/backend/guest/tool"
	"paddock/backend/network/secret"
	"paddock/backend/store"
	"paddock/tests/rig/chatmodel"
)

type (
	reply = chatmodel.Reply
	calls = []chatmodel.Call
)

func call(tool, arguments string) chatmodel.Call {
	return chatmodel.Call{Tool: tool, Arguments: arguments}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// folder is a sandbox that is only a folder with the real tools, and allows every command.
type folder struct{ tool.Workspace }

func (f folder) Get(string) (api.Sandbox, error) {
	return api.Sandbox{Name: "shop", Workdir: f.Workdir}, nil
}

func (folder) BeginTurn(ctx context.Context, _, _ string) (context.Context, func(), error) {
	return ctx, func() {}, nil
}

func (f folder) WatchExec(ctx context.Context, _, _ string, args api.ExecArgs, live func(string)) (api.ExecResult, error) {
	live("")
	return f.Exec(ctx, args, live)
}

func (f folder) Peek(ctx context.Context, _, path string) (string, error) {
	result, err := f.Read(ctx, api.ReadArgs{Path: path})
	return result.Content, err
}

func (f folder) FileTool(ctx context.Context, _, _, name string, args, result any) (err error) {
	var got any
	switch raw := args.(json.RawMessage); name {
	case "read":
		got, err = f.Read(ctx, decode[api.ReadArgs](raw))
	case "write":
		got, err = f.Write(ctx, decode[api.WriteArgs](raw))
	case "edit":
		got, err = f.Edit(ctx, decode[api.EditArgs](raw))
	case "glob":
		got, err = f.Glob(ctx, decode[api.GlobArgs](raw))
	case "grep":
		got, err = f.Grep(ctx, decode[api.GrepArgs](raw))
	}
	return must(err, json.Unmarshal(must(json.Marshal(got)), result))
}

func (folder) MCPTools(context.Context, string, func()) ([]mcptools.Tool, []string, error) {
	return nil, nil, nil
}

func (folder) CallMCP(context.Context, string, string, mcptools.Tool, []byte) (mcptools.Result, error) {
	return mcptools.Result{}, errors.ErrUnsupported
}

type rig struct {
	*Agent
	t      *testing.T
	server *chatmodel.Server
	model  api.ChatModel
	dir    string
	keys   string // the vault's folder
	id     string // of the conversation
}

// newRig leads every connection to its own scripted server, whatever address it is for.
func newRig(t *testing.T, provider api.Provider, script ...reply) *rig {
	r := &rig{t: t, server: chatmodel.Start(script...), dir: t.TempDir(), keys: t.TempDir()}
	r.model = api.ChatModel{Provider: provider, Model: "scripted", BaseURL: r.server.URL + "/v1"}
	db := must(store.Open(filepath.Join(t.TempDir(), "paddock.db")))
	must(0, db.SaveSandbox(store.Sandbox{Name: "shop"}))
	dial := func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("tcp", r.server.Listener.Addr().String())
	}
	r.start(Parts{
		Store: db, Vault: must(secret.Open(r.keys)), Agents: func() []api.Agent { return nil },
		Sandboxes: folder{tool.Workspace{Workdir: r.dir, Env: []string{"PATH=" + os.Getenv("PATH")}}},
		Transport: func(bool) *http.Transport { return &http.Transport{DialContext: dial, DialTLSContext: dial} },
	})
	t.Cleanup(func() {
		r.Close()
		r.server.Close()
		db.Close()
	})
	return r
}

func (r *rig) start(parts Parts) {
	r.Agent = New(parts)
	r.firstPause = time.Millisecond
}

func withBoth(t *testing.T, test func(*rig)) {
	for provider := range providers {
		t.Run(string(provider), func(t *testing.T) {
			t.Parallel()
			test(newRig(t, provider))
		})
	}
}

// withEachAPI is withBoth, and OpenAI's own server too.
func withEachAPI(t *testing.T, test func(*rig)) {
	withBoth(t, test)
	t.Run("responses", func(t *testing.T) {
		t.Parallel()
		r := newRig(t, api.OpenAI)
		r.useOpenAI()
		test(r)
	})
}

func (r *rig) useOpenAI() {
	r.model.BaseURL = providers[api.OpenAI].url // which the rig leads to its own server
	must(0, r.SetModel("", api.SetChatModel{Model: r.model, Key: madeUpKey}))
}

func (r *rig) send(text string, script ...reply) {
	r.server.Then(script...)
	r.id = must(r.Send(r.t.Context(), "shop", api.ChatMessage{Conversation: r.id, Text: text, Model: r.model})).ID
}

// view is a conversation as a client has it, with its last turn as one text.
type view struct {
	api.Conversation
	items []api.ChatItem
	text  string
}

func (r *rig) await(arrived func(view) bool) (v view) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
	defer cancel()
	found := false
	must(0, r.Watch(ctx, "shop", r.id, func(update api.ChatUpdate) error {
		v.Conversation, v.text = update.Conversation, ""
		for _, item := range update.Items {
			if item.Seq == len(v.items) {
				v.items = append(v.items, item)
			} else if item.Append {
				item.Text = v.items[item.Seq].Text + item.Text
			}
			v.items[item.Seq] = item
		}
		for _, item := range v.items[v.Turn+1:] {
			if v.text += item.Text + item.Call.Output; item.Problem != nil {
				v.text += item.Problem.Error()
			}
		}
		if found = found || arrived(v); found {
			cancel()
		}
		return nil
	}))
	if !found {
		r.t.Fatalf("gave up waiting: %+v", v)
	}
	return v
}

// turn expects that state at the end of a turn.
func (r *rig) turn(want api.TurnState, text string, script ...reply) view {
	r.t.Helper()
	r.send(text, script...)
	v := r.await(func(v view) bool { return v.State != api.TurnWorking })
	if v.State != want {
		r.t.Fatalf("the turn is %s, not %s: %s", v.State, want, v.text)
	}
	return v
}

func (r *rig) last() chatmodel.Request {
	requests := r.server.Requests()
	return requests[len(requests)-1]
}

func (r *rig) history() string { return historyOf(r.last()) }

func historyOf(request chatmodel.Request) string {
	return request.Body.Get("messages").Raw + request.Body.Get("input").Raw
}

func (r *rig) file(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.dir, name))
	return string(content)
}

func (r *rig) has(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.t.Errorf("%q is missing from %.2000s", part, text)
		}
	}
}

func (r *rig) lacks(text, part string) {
	r.t.Helper()
	if strings.Contains(text, part) {
		r.t.Errorf("%q is in %.2000s", part, text)
	}
}

func (r *rig) equal(got, want any) {
	r.t.Helper()
	if got != want {
		r.t.Errorf("got %v, want %v", got, want)
	}
}
