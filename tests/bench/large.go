package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"paddock/backend/store"
)

const (
	commitShop = "cd shop; git init -qb main; git add -A; git commit -qm first; git gc -q"
	fixture    = " --image localhost/fixture --approval allow-always"
	editCall   = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}}}
{"jsonrpc": "2.0", "method": "notifications/initialized"}
{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "edit", "arguments": ` +
		`{"path": "long.ts", "old_text": "0 = total", "new_text": "0 = sum", "replace_all": true}}}`
)

func (b *bench) large() error {
	return errors.Join(b.grown(5000, "changed files", manyChanges), b.grown(50_000, "lines", longFile),
		b.grown(30, "tasks", manyTasks), b.grown(store.KeptActivity, "rows", longLog))
}

// manyChanges edits every file of a project: in a live folder, in a task and in a copy.
func manyChanges(j *job) {
	const editAll = `git ls-files | xargs sed -i '2s/$/ edited/'`
	const edit = ` -- sh -c "` + editAll + `"`
	j.err = errors.Join(j.err, fill(j.Path("user/shop"), j.size))
	j.sh(commitShop)
	j.sh("paddock create live shop" + fixture + "; paddock exec live" + edit + "; paddock checkpoint live")
	j.time("changes", "paddock changes live > out")
	j.beside("git diff --stat", "git -C shop diff --stat > peer")
	j.check("grep -c 'file[0-9]*.txt' out", j.size)
	j.time("diff", "paddock diff live > out")
	j.beside("git diff", "git -C shop diff > peer")
	j.check("grep -c '^+.* edited' out", j.size)
	j.time("undo", "paddock undo live --yes")
	j.check("git -C shop status --short; paddock rm live >&2; git -C shop apply ../peer", "")
	j.beside("git restore", "git -C shop restore .")

	j.sh("git clone -q shop twin; paddock task work shop" + fixture + "; paddock exec work" + edit)
	j.timeCall("a task's review", func(ctx context.Context) error {
		review, err := j.service.ReviewTask(ctx, "work")
		if err == nil && len(review.Files) != j.size {
			err = fmt.Errorf("the review has %d files", len(review.Files))
		}
		return err
	})
	j.time("a task's diff", "paddock diff work > out")
	j.check("grep -c '^+.* edited' out", j.size)
	j.time("land", "paddock land work --yes")
	j.check("git -C shop grep -l edited | wc -l", j.size)
	j.sh("cd twin; git worktree add -q ../tree; cd ../tree; " + editAll)
	j.beside("git commit, git merge", "git -C tree commit -qam edit; git -C twin merge -q tree")
	j.time("rm of a landed task", "paddock rm work")
	j.beside("git worktree remove", "git -C twin worktree remove ../tree")

	j.sh("paddock create copy shop:copy" + fixture + "; paddock exec copy" + edit)
	j.time("apply", "paddock apply copy --yes")
	j.check("git -C shop status --short | wc -l; git -C shop diff > peer; git -C shop restore .", j.size)
	j.beside("git apply", "git -C shop apply ../peer")
}

// longFile reads and edits one file, and then compares it with versions that differ a little and altogether.
func longFile(j *job) {
	j.sh(`mkdir shop; seq -f 'const value%g = total(cart, items)' $N > shop/long.ts;` + commitShop)
	j.sh("paddock create live shop" + fixture)
	j.time("read tool, the last lines", `echo "{\"path\": \"long.ts\", \"offset\": $((N - 10))}" | paddock tool live read > out`)
	j.check(`grep -c "value$N " out`, 1)
	j.time("edit tool over MCP", `mkfifo answered; { echo '`+editCall+`'; cat answered; } | paddock mcp live |
		{ grep -m1 '"id": *2' > out; : > answered; }`)
	j.time("diff of every tenth line", "paddock diff live > out")
	j.beside("git diff", "git -C shop diff > peer")
	j.check("grep -c '^+.* sum' out", j.size/10)
	j.sh("paddock exec live -- shuf --random-source /bin/bash -o long.ts long.ts")
	j.time("diff of shuffled lines", "paddock diff live > out")
	j.beside("git diff", "git -C shop diff > peer")
	j.check("cd shop; cp long.ts ../shuffled; git restore .; git apply ../out; cmp long.ts ../shuffled", "")
}

// manyTasks does each thing for all tasks, or once beside them.
func manyTasks(j *job) {
	j.err = errors.Join(j.err, fill(j.Path("user/shop"), 200))
	j.sh(commitShop)
	j.time("starting all", "for i in $(seq $N); do paddock task t$i shop"+fixture+"; done")
	j.time("an edit in each", "for i in $(seq $N); do paddock exec t$i -- touch new$i; done")
	j.time("100 commands in one", "for i in $(seq 100); do paddock exec t1 -- true; done")
	j.time("tasks", "paddock tasks > out")
	j.check("grep -c '^t[0-9]' out", j.size)
	j.time("landing all", "for i in $(seq $N); do paddock land t$i --yes; done")
	j.check("ls shop/new* | wc -l", j.size)
	j.time("stopping all", "for i in $(seq $N); do paddock stop t$i; done")
}

// longLog has two sandboxes, since each keeps at most half of the log.
func longLog(j *job) {
	j.sh("paddock create bench" + fixture)
	db, err := sql.Open("sqlite", j.Home().Database()+"?_pragma=busy_timeout(60000)")
	if err == nil {
		defer db.Close()
		_, err = db.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
			INSERT INTO activity (time, sandbox, kind, subject, cwd, requester, outcome, decided_by, reason, output)
			SELECT ?, iif(i % 2, 'other', 'bench'), 'command', 'make case-' || i || '-done', '/shop',
				'Codex', 'allowed', 'you', '', hex(randomblob(200)) FROM n`,
			j.size, time.Now().UnixMilli())
	}
	j.err = errors.Join(j.err, err)
	j.time("activity", "paddock activity bench > out")
	j.time("activity, a search for the oldest", "paddock activity bench --search case-2-done > out")
	j.check("grep -c case-2-done out", 1)
	j.timeCall("1,000 exec tool calls", func(context.Context) error {
		_, err := medians(1000, (&bench{service: j.service}).execTool("true"))
		return err
	})
}
