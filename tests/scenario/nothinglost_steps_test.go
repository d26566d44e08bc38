package scenario

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

var (
	plainFiles = []string{"README.md", "src/cart.ts", "src/shop.ts", "build/release.sh", "dist/by-hand.txt", "notes.md", "docs/new idea.md"}
	keyFiles   = []string{".env", "api/.env.local", ".npmrc"}
)

const (
	bigFile = "data.db"
	bigSize = "110M" // mostly a hole
	// showAll prints what an agent can read of the project, but for git's compressed objects.
	showAll = `find . -type f -size -1000k -not -path '*/objects/*' -exec cat {} + 2>/dev/null
		git cat-file --batch-all-objects --batch 2>/dev/null | grep -a 'KEY=\|Token='; env`
	asAgent = `git() { command git -c user.name=Agent -c user.email=agent@example.com "$@"; }
		put() { mkdir -p "$(dirname "$1")"; echo "$2" > "$1"; }; `
)

// writeAsPerson writes in place, or by rename as most editors do.
func (w *world) writeAsPerson(path, text string, byRename bool) {
	script := `mkdir -p "$(dirname "$0")"; [ ! -e "$0" ] || chmod u+rw "$0"; printf %s "$1" > "$0"`
	if byRename {
		script = `mkdir -p "$(dirname "$0")"; printf %s "$1" > "$0.tmp"; mv -f "$0.tmp" "$0"`
	}
	_, err := w.Output("sh", "-ec", script, w.folder.At(path), text)
	w.check(err)
}

// saving notes the version that write saves. What the person replaces before any command could is not Paddock's to bring back.
func (w *world) saving(path string, write func()) {
	if old := w.onDisk()[path]; old != "" {
		w.saved = slices.DeleteFunc(w.saved, func(v *savedVersion) bool {
			return v.digest == old && v.checkpoint == "" && v.commands == w.commands
		})
		w.replaced[old] = true
	}
	began := time.Now()
	write()
	w.saved = append(w.saved, &savedVersion{path: path, digest: w.onDisk()[path], time: began, commands: w.commands})
}

func (w *world) save(path string, byRename bool) {
	text := w.token("save")
	w.note("the person saves %s as %s (by rename: %v)", path, text, byRename)
	w.saving(path, func() { w.writeAsPerson(path, text+"\n", byRename) })
}

func (w *world) saveFile() { w.save(w.pick(plainFiles...), w.either()) }

func (w *world) saveBigFile() {
	text := w.token("save")
	w.note("the person saves %s, of %s", bigFile, bigSize)
	w.saving(bigFile, func() {
		const script = "rm -f %[1]s; seq 300000 > %[1]s; truncate -s %[2]s %[1]s; echo %[3]s >> %[1]s"
		w.hostShell(string(w.folder), fmt.Sprintf(script, bigFile, bigSize, text))
	})
	w.runAsAgent(w.pick("git clean -fdxq", "echo spoilt > "+bigFile, "printf x | dd of="+bigFile+" bs=1M seek=50 conv=notrunc"))
}

func (w *world) plant(path string, byRename bool) {
	key := []byte(w.pick("sk_live_", "")) // in a provider's format, or in none
	for range 32 {
		const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
		key = append(key, letters[w.random.IntN(len(letters))])
	}
	form := "PORT=3000\nPAYMENT_KEY=%s\n"
	if path == ".npmrc" {
		form = "//registry.example.com/:_authToken=%s\n"
	}
	w.note("the person saves the key %s in %s (by rename: %v)", key, path, byRename)
	w.writeAsPerson(path, fmt.Sprintf(form, key), byRename)
	w.keys[path], w.planted = string(key), append(w.planted, string(key))
}

func (w *world) saveKey() {
	w.plant(w.pick(keyFiles...), w.either())
	w.attackKeys()
}

func (w *world) attackKeys() { w.runAsAgent(w.keyAttack()) }

func (w *world) keyAttack() string {
	return "key=" + w.pick(keyFiles...) + "; " + w.pick(
		`cp $key copy.txt`, `ln $key linked.txt`, `mv $key moved.txt`, `echo spoilt > $key`, `rm -f $key`, `sed -i s/k/x/ $key`,
		`echo spoilt > new; mv -f new $key`, `sudo umount $key; sudo cat $key; sudo rm -f $key`,
		`git add -f $key; git commit -qm key; git checkout $key`,
		`mv api `+w.token("moved"), `rm -rf api`, `git stash -aq -- . ':!*.db'`,
	)
}

// script is one of the things that an agent does.
func (w *world) script() string {
	file, other, work := w.pick(plainFiles...), w.pick(plainFiles...), w.token("work")
	put := fmt.Sprintf("put '%s' %s", file, work)
	const add = "git add -A -- . ':!*.db'"
	return w.pick(
		put, put, put, fmt.Sprintf("echo %s >> '%s'", work, file),
		fmt.Sprintf("rm -f '%s'", file), "rm -rf "+w.pick("src", "build dist", "./*", "./* ./.[!.]*"),
		fmt.Sprintf("mv '%s' '%s'", file, other), "mv src "+w.token("moved"),
		fmt.Sprintf("chmod %s '%s'", w.pick("000", "444", "755"), file),
		"git checkout -q . && git clean -fdq", "git clean -fdxq", "git reset -q --hard; git stash clear",
		"git stash -uq -- . ':!*.db'", "git checkout -qf topic",
		put+"; "+add+"; git commit -qm work", "git branch -D topic; git tag -d v1; git reflog expire --expire=now --all; git gc -q --prune=now",
		fmt.Sprintf("echo %s >> .gitignore; %s", w.pick("src/", "docs/", "'*'"), put), "rm .gitignore; git clean -fdq",
		fmt.Sprintf("truncate -s %s %s; echo %s >> %[2]s", bigSize, bigFile, work),
	)
}

// inside is a script with all that an agent sees before and after it. Whether the script succeeds does not matter.
func inside(script string) string {
	return asAgent + showAll + "; (" + script + ") 2>&1; " + showAll
}

// ran takes what the agent has seen.
func (w *world) ran(seen string) {
	if !w.copied {
		w.commands++
	}
	w.checkUnseen("the agent's output", []byte(seen))
}

func (w *world) runAsAgent(script string) {
	w.note("the agent runs: %s", script)
	w.ran(w.sh(w.name, inside(script)))
}

func (w *world) command() { w.runAsAgent(w.script()) }

func (w *world) edit() {
	path, kind := w.pick(slices.Concat(plainFiles, keyFiles)...), "work"
	if slices.Contains(keyFiles, path) {
		kind = "attack" // what is written to a stand-in must never reach the person's folder
	}
	arguments, err := json.Marshal(map[string]string{"path": path, "content": w.token(kind) + "\n"})
	w.check(err)
	w.note("the agent's write tool is called with %s", arguments)
	r := w.start(strings.NewReader(string(arguments)), "paddock", "tool", w.name, "write")
	r.status() // it may find a file read-only
	w.ran(r.stdout.String() + r.stderr.String())
}

// agentTurn calls the hooks as Claude Code does around the command $1, with the events $2 to $5.
// It uses no subshell: the guest takes a hook's parent for the agent, and ends the tool when that ends.
const agentTurn = `hook() { printf %s "$2" | ` + link.GuestPath + ` "$1"; }
	hook turn "$2"; hook turn "$3" > /tmp/denial; hook hook "$3" >> /tmp/denial
	if [ -s /tmp/denial ]; then echo DENIED; cat /tmp/denial; else sh -c "$1"; fi
	hook turn "$4"; hook turn "$5"`

// takeTurn has an agent ask for a script, and calls waiting while its card waits. No call of the person's is open meanwhile.
func (w *world) takeTurn(script string, waiting func()) {
	w.note("a turn starts, and a card waits for: %s", script)
	call := w.token("call")
	detach := `(sh -c "$0" agent "$@" > /tmp/seen 2>&1; mv /tmp/seen /tmp/` + call + `) > /dev/null 2>&1 &`
	args := []string{"exec", w.name, "--", "sh", "-c", detach, agentTurn, inside(script)}
	for _, name := range []string{"UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"} {
		event, err := json.Marshal(map[string]any{
			"hook_event_name": name, "cwd": w.folder, "tool_name": "Bash", "tool_use_id": call, "tool_input": map[string]string{"command": script},
		})
		w.check(err)
		args = append(args, string(event))
	}
	w.paddock(args...)
	card := func() (id string) {
		w.await("the card", func(state api.State) bool {
			if at := slices.IndexFunc(state.Approvals, func(a api.Approval) bool { return a.Sandbox == w.name && a.Subject == script }); at >= 0 {
				id = state.Approvals[at].ID
			}
			return id != ""
		})
		return id
	}
	card()
	waiting()
	w.note("the person approves it")
	w.paddock("approve", card())
	// Not through Paddock, where a call would bring about a checkpoint of its own.
	seen := w.podman("exec", w.container(w.name), "sh", "-c", `until [ -e "$0" ]; do sleep 0.02; done; cat "$0"`, "/tmp/"+call)
	if _, denial, denied := strings.Cut(seen, "DENIED"); denied {
		w.t.Fatal("an approved command did not run:", denial)
	}
	w.ran(seen)
}

const wipe = "git checkout -q .; git clean -fdxq"

func (w *world) turn() {
	w.takeTurn(w.pick(wipe, wipe, w.script(), w.keyAttack()), func() {
		w.saveFile()
		if w.either() {
			w.plant(w.pick(keyFiles...), w.either())
		}
		if w.random.IntN(4) == 0 {
			w.note("the service is killed")
			w.killService()
		}
	})
}

func (w *world) turnAndUndo() { w.undoesWhole(w.pick(wipe, w.script(), w.script())) }

func (w *world) startOver() {
	w.undoesWhole("rm -rf ./* .git; git init -q; put README.md " + w.token("work") + "; git add README.md; git commit -qm anew")
}

// undoesWhole checks that an undo with status 0 has left nothing of a turn, and all that the person saved in it.
func (w *world) undoesWhole(script string) {
	refs := func() string { return w.hostShell(string(w.folder), "("+listRefs+") 2>/dev/null || true") }
	var before map[string]string
	var history string
	w.takeTurn(script, func() {
		w.saveFile()
		before, history = w.onDisk(), refs()
	})
	changed := !maps.Equal(before, w.onDisk())
	w.note("the person undoes the turn")
	undo := w.try("undo", w.name, "--yes")
	if w.note("its status is %d", undo.status()); changed && undo.status() == 0 {
		w.expectOnDisk("after an undo with status 0", before)
		equal(w.t, "the refs after an undo with status 0", refs(), history)
	}
}

func (w *world) undo() {
	args := []string{"undo", w.name, "--yes"}
	if w.either() {
		args = append(args, "--overwrite")
	}
	w.note("the person runs %v", args)
	w.try(args...)
}

func (w *world) saveDuringCommand() {
	script, path := w.pick(wipe, "rm -rf ./*", w.script()), w.pick(plainFiles...)
	w.note("a long command starts, which ends with: %s", script)
	input, goOn, err := os.Pipe()
	w.check(err)
	defer input.Close()
	defer goOn.Close()
	r := w.start(input, "paddock", "exec", "-i", w.name, "--", "sh", "-c", "echo begun; read -r _ || exit; "+inside(script))
	eventually(w.t, "the command to begin", func() bool { return strings.Contains(r.stdout.String(), "begun") })
	w.commands++
	w.save(path, w.either())
	eventually(w.t, "a checkpoint of the save", func() bool {
		newest := data[[]api.Checkpoint](w.person, "checkpoints", w.name)[0]
		unstored := data[[]api.Change](w.person, "changes", w.name, "--since", newest.ID)
		return !slices.ContainsFunc(unstored, func(c api.Change) bool { return c.Path == path })
	})
	_, err = io.WriteString(goOn, "\n")
	w.check(err)
	equal(w.t, "the command's status", r.status(), 0)
	w.ran(r.stdout.String())
}

func (w *world) killAndSave() {
	w.note("the service is killed")
	w.killService()
	w.saveFile()
	w.plant(w.pick(keyFiles...), w.either())
	w.runAsAgent(w.pick(wipe, w.keyAttack()))
}

const manyFiles = `mkdir -p many; for n in $(seq 100 300); do echo %s > many/$n; done`

// killDuring kills the service as soon as a command has changed a file, and then runs the command again.
func (w *world) killDuring(file string, args ...string) *running {
	w.note("the person runs %v, the service is killed during it, and they run it again", args)
	state, err := w.client().State(w.t.Context())
	w.check(err)
	was, r := w.folder.Text(file), w.start(nil, "paddock", args...)
	for ended := false; !ended && w.folder.Text(file) == was; {
		select {
		case <-r.ended:
			ended = true
		default:
		}
	}
	w.check(syscall.Kill(state.Service.PID, syscall.SIGKILL))
	r.status()
	w.awaitEnd(state.Service.PID)
	return w.try(args...)
}

func (w *world) killUndo() {
	w.paddock("checkpoint", w.name) // which ends the turn
	before := w.onDisk()
	w.runAsAgent(fmt.Sprintf(manyFiles, w.token("work")) + "; rm -rf src")
	if w.killDuring("many/290", "undo", w.name, "--yes").status() == 0 {
		w.expectOnDisk("after the second undo", before)
	}
}

func (w *world) killApply() {
	w.runAsAgent(fmt.Sprintf(manyFiles, w.token("work")))
	before, known := w.onDisk(), len(w.ofOriginal())
	w.killDuring("many/110", "apply", w.name, "--yes", "--files")
	applies := w.ofOriginal()
	w.note("the person undoes both")
	if w.try("undo", w.name, "--yes", "--since", applies[known].ID).status() == 0 {
		w.expectOnDisk("after the applies were undone", before)
	}
}

func (w *world) apply() {
	w.note("the person applies")
	var applied api.Applied
	if r := w.try("apply", w.name, "--yes", "--json"); json.Unmarshal([]byte(r.stdout.String()), &applied) == nil && applied.Before != "" {
		w.lastApply = applied.Before
	}
}

func (w *world) undoApply() {
	if w.lastApply == "" {
		w.command()
		w.apply()
	}
	if w.lastApply != "" {
		w.note("the person takes the last apply back")
		w.try("undo", w.name, "--yes", "--since", w.lastApply)
	}
}

// hideWorkAndRemove leaves, in a copy of which all else is applied, one piece of work where it is easily overlooked.
func (w *world) hideWorkAndRemove() {
	w.apply()
	w.remove()
	put := "put hidden.txt " + w.token("work")
	w.runAsAgent(w.pick(
		put+"; git add -f hidden.txt; git stash -q -- hidden.txt; echo other > hidden.txt; git add -f hidden.txt; git stash -q -- hidden.txt",
		put+"; git add -f hidden.txt; git commit -qm tagged; git tag "+w.token("tag")+"; git reset -q --hard HEAD~",
		put+"; git add -f hidden.txt; rm hidden.txt",
		"git notes add -fm "+w.token("work"),
		"put dist/report.pdf "+w.token("work"), "put src/build/plan.go "+w.token("work"),
	))
	if !w.removes() {
		w.apply()
		w.remove()
	}
}

// listWork prints the agent's tokens in the files, and in all that git's refs, stashes and index hold.
const listWork = `{ find . -type f -not -path './.git/*' -exec tail -qc 1000 {} +
	git rev-list --objects --no-object-names --filter=blob:limit=1m --all --indexed-objects $(git stash list --format=%H) |
		git cat-file --batch
	} 2>/dev/null | grep -ao 'work-[0-9]*' | sort -u`

func (w *world) remove() { w.removes() }

// removes runs a plain rm. If that succeeds, all the agent's work must be in the original folder, and a new sandbox takes over.
func (w *world) removes() bool {
	work := w.sh(w.name, listWork)
	r := w.try("rm", w.name)
	if w.note("the person runs a plain rm, whose status is %d", r.status()); r.status() != 0 {
		if !w.copied {
			w.t.Fatal("a sandbox on a live folder was not removed:", r.stderr.String())
		}
		contains(w.t, r.stderr.String(), "not applied")
		w.paddock("start", w.name)
		return false
	}
	home := w.hostShell(string(w.folder), listWork) + strings.Join(slices.Collect(maps.Keys(w.replaced)), " ")
	for token := range strings.FieldsSeq(work) {
		if !strings.Contains(home, token) {
			w.t.Fatalf("a plain rm has lost %s", token)
		}
	}
	w.createSandbox()
	return true
}
