package scenario

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/rig/chatmodel"
)

func scripted(t *testing.T) *chatmodel.Server {
	server := chatmodel.Start()
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

func runs(commands ...string) (reply chatmodel.Reply) {
	for _, command := range commands {
		arguments, _ := json.Marshal(api.ExecArgs{Command: command})
		reply.Calls = append(reply.Calls, chatmodel.Call{Tool: "exec", Arguments: string(arguments)})
	}
	return reply
}

func lastHistory(server *chatmodel.Server) string {
	requests := server.Requests()
	return requests[len(requests)-1].Body.Get("messages").Raw
}

func TestTheBuiltInAgentWorksUnderTheRules(t *testing.T) {
	t.Parallel()
	const key = "made-up-chat-key-0123456789"
	p, server := on(t, "rootless"), scripted(t)
	folder := p.folder("shop")
	name := p.create(folder, "--net", "none", "--approval", "allowlist", "--allow", "env", "--deny", "shred *")
	_, err := p.Feed(strings.NewReader(key), "paddock", "secret", "set", name, "--env", "CHAT_KEY",
		"--host", server.Listener.Addr().String(), "--sandbox", name)
	p.check(err)
	t.Cleanup(func() { p.paddock("secret", "rm", name) })
	chat := func(args ...string) *running {
		return p.start(nil, "paddock", append([]string{"chat", name, "--provider", "anthropic", "--base-url", server.URL}, args...)...)
	}

	server.Then(chatmodel.Reply{Text: "First this.", Calls: []chatmodel.Call{{Tool: "write", Arguments: `{"path": "a.txt", "content": "a"}`}}},
		runs("env", "shred a.txt", "mkfifo no", "ln -s a.txt yes"), chatmodel.Reply{Text: "All \x1b]0;title\adone."})
	first := chat("-p", "make the files")
	card := p.awaitApproval(name)
	equal(t, "requester", card.Requester, api.BuiltInAgent)
	equal(t, "status", p.sandbox(name).AgentStatus.State, api.AgentWaiting)
	eventually(t, "the hint", func() bool { return strings.Contains(first.stderr.String(), "paddock approve "+card.ID) })
	p.paddock("deny", card.ID, "--reason", "no pipes")
	p.paddock("approve", p.awaitApproval(name).ID)
	equal(t, "exit status", first.status(), 0)
	equal(t, "answer", first.stdout.String(), `All \x1b]0;title\adone.`+"\n")
	equal(t, "status", p.sandbox(name).AgentStatus.State, api.AgentFinished)
	equal(t, "key", server.Requests()[0].Header.Get("X-Api-Key"), key)
	contains(t, lastHistory(server), "CHAT_KEY=paddock-placeholder", "Paddock denied this command", "no pipes")
	contains(t, p.paddock("activity", name), "shred a.txt", "mkfifo no", "ln -s a.txt yes")
	equal(t, "files", [3]bool{exists(folder + "/a.txt"), exists(folder + "/yes"), exists(folder + "/no")}, [3]bool{true, true, false})

	checkpoints := data[[]api.Checkpoint](p, "checkpoints", name)
	equal(t, "last checkpoint", checkpoints[0].Kind, api.AtTurnEnd)
	equal(t, "one before the turn", slices.ContainsFunc(checkpoints, func(c api.Checkpoint) bool {
		return c.Kind == api.AtTurnStart && c.Label == "make the files"
	}), true)
	p.paddock("undo", name, "--yes")
	server.Then(chatmodel.Reply{Status: 400, Body: `{"error": {"message": "scripted-failure"}}`})
	p.tell(name, "/again")
	p.waits(name, 1, "scripted-failure")
	server.Then(chatmodel.Reply{Text: "Once more."})
	p.paddock("retry", name)
	p.waits(name, 0)
	contains(t, lastHistory(server), "make the files", `"/again"`)
	contains(t, p.paddock("logs", name), "> make the files\n  First this.\n* write a.txt\n* exec env\n| ",
		"no pipes", "> /again\n  Once more.")
	equal(t, "files left", exists(folder+"/a.txt") || exists(folder+"/yes"), false)

	// Ctrl-C withdraws a request, and kills a command.
	server.Then(runs("mkfifo never"))
	asking := chat("-c", "-p", "ask")
	p.awaitApproval(name)
	p.check(asking.Process.Signal(os.Interrupt))
	equal(t, "exit status", asking.status(), 1)
	equal(t, "outcome", data[[]api.Activity](p, "activity", name)[0].Outcome, api.Withdrawn)

	p.paddock("set", name, "--approval", "allow-always")
	server.Then(runs("echo $$ > /tmp/pid; touch begun; exec sleep 600"))
	sleeping := chat("-c", "-p", "sleep")
	eventually(t, "the command", func() bool { return exists(folder + "/begun") })
	p.check(sleeping.Process.Signal(os.Interrupt))
	equal(t, "exit status", sleeping.status(), 1)
	eventually(t, "the command to end", func() bool { return p.sh(name, "test -d /proc/$(cat /tmp/pid) || echo gone") == "gone" })

	server.Then(chatmodel.Reply{End: chatmodel.Hang})
	cut := chat("-c", "-p", "think")
	eventually(t, "the request", func() bool { return strings.Contains(lastHistory(server), `"think"`) })
	p.paddock("stop", name)
	equal(t, "exit status", cut.status(), 1)
	contains(t, cut.stderr.String(), "The sandbox stopped")
	p.fails(1, []string{"chat", name, "-c", "-p", "hello"}, "is not running")
	equal(t, "conversations", len(data[[]api.Conversation](p, "chat", name, "--list")), 1)
}

func TestAConversationOnTheHostOutlivesAKilledService(t *testing.T) {
	t.Parallel()
	p, server := newcomer(t), scripted(t)
	folder := p.folder("shop")
	name := p.create(folder, "--isolation", "host")
	p.fails(2, []string{"chat", name, "--provider", "gpt"}, "anthropic or openai")
	p.paddock("chat", name, "--provider", "openai", "--base-url", server.URL+"/v1", "--save")
	contains(t, p.paddock("chat", name, "--models"), "scripted")

	server.Then(runs("echo six-$((6 * 7))", "touch no"), chatmodel.Reply{Text: "It is 42."},
		chatmodel.Reply{Text: "Slowly", End: chatmodel.Hang})
	terminal := p.inTerminal("chat", name)
	terminal.shows("leaves. >")
	terminal.press("count \x1b[200~one\rtwo\x1b[201~\r")
	terminal.shows("[reason]:")
	terminal.press("y\r")
	terminal.shows("six-42")
	eventually(t, "the second question", func() bool { return strings.Count(terminal.output.String(), "Allow?") == 2 })
	terminal.press("n not there\r")
	terminal.shows("20 out >")
	contains(t, lastHistory(server), `count one\ntwo`, "six-42", "not there")
	terminal.press("more\r")
	terminal.shows("Slowly")
	terminal.press("\x03")
	terminal.shows("Stopped. scripted: 300 tokens in (100 cached), 20 out >")
	terminal.press("\x04")
	p.check(<-terminal.ended)

	p.paddock("set", name, "--approval", "allow-always")
	server.Then(runs("touch begun; sleep 600", "touch never"), chatmodel.Reply{Text: "Back."})
	cut := p.start(strings.NewReader("\ufeffwait\r\n"), "paddock", "chat", name, "--continue")
	eventually(t, "the command", func() bool { return exists(filepath.Join(folder, "begun")) })
	p.killService()
	equal(t, "exit status", cut.status(), 1)
	contains(t, cut.stderr.String(), "service ended in the middle of this turn")

	result := data[struct{ Answer, State string }](p, "chat", name, "--continue", "-p", "and now?")
	equal(t, "result", result.Answer+" "+result.State, "Back. done")
	contains(t, lastHistory(server), "It is 42.", "may have done part of its work", "ended before this ran")
	equal(t, "a key was sent", server.Requests()[0].Header.Get("Authorization"), "")
}

func TestTheBuiltInAgentRunsOnAServer(t *testing.T) {
	t.Parallel()
	p, server := paired(t), scripted(t)
	name, local := p.create("--approval", "approval-always"), []string{"--provider", "openai", "--base-url", server.URL + "/v1"}
	p.fails(1, append([]string{"chat", name, "-p", "hello"}, local...), "--allow-loopback")
	p.fails(1, append([]string{"chat", name, "--models"}, local...), "--allow-loopback")
	equal(t, "requests", len(server.Requests()), 0)

	p.owner.paddock(append([]string{"chat", name, "--save"}, local...)...)
	server.Then(runs("echo far-$((6 * 7))"), chatmodel.Reply{Text: "From afar."})
	chat := p.start(nil, "paddock", "chat", name, "-p", "hello")
	p.paddock("approve", p.local.awaitApproval(name).ID)
	equal(t, "exit status", chat.status(), 0)
	equal(t, "answer", chat.stdout.String(), "From afar.\n")
	contains(t, lastHistory(server), "far-42")

	folder := p.local.project("shop")
	server.Then(runs("echo built-in >> src/cart.ts"), chatmodel.Reply{Text: "Added."})
	task := p.startTask(folder, "--agent", "builtin", "-p", "add a line", "--approval", "allow-always")
	p.waits(task, 0)
	p.paddock("land", task, "--yes")
	contains(t, p.local.hostShell(string(folder), "git show HEAD:src/cart.ts"), "built-in")
}
