//go:build unix

package copies

import (
	"strings"
	"testing"

	"paddock/backend/folder/checkpoint"
)

const withKeys = `git init -q; mkdir api vault; echo one > file; git add file; git commit -qm one
	echo two > file; git stash -q; echo hook > .git/hooks/mine
	git remote add origin https://me:PLANTED-1@example.com/a.git; printf 'PORT=1\nTOKEN=PLANTED-2\n' > .env; echo TOKEN=PLANTED-3 > api/.env
	echo 'PRIVATE KEY PLANTED-4' > dev.pem; echo TOKEN=PLANTED-5 > vault/real; ln -s vault/real link.env`

const planted = "grep -rl PLANTED . | sort | xargs"

func TestACopyGetsStandInsThatNeverComeBack(t *testing.T) {
	b := newBench(t)
	b.sh(b.original, withKeys)
	before := b.sh(b.original, "cat .env api/.env dev.pem vault/real")
	b.send()
	equal(t, "keys in the copy", b.sh(b.agent, planted), "")
	contains(t, b.sh(b.agent, "cat .env"), "PORT=1\nTOKEN=paddock-placeholder-")
	equal(t, "its .git", b.sh(b.agent, "git stash list | wc -l; cat .git/hooks/mine; git remote"), "1\nhook\norigin")
	paths, files := b.Keys().KeptOut()
	equal(t, "kept out", strings.ReplaceAll(strings.Join(paths, " "), b.Folder+"/", ""), ".env .git/config api/.env dev.pem vault/real")
	equal(t, "read for the relay", len(files), 5)
	must(t, with(b.manager.Store, b.Folder, func(original *checkpoint.Folder) error {
		now, err := original.Scan(ctx, b.OriginalFilter())
		for _, path := range paths {
			entry, _ := original.Lookup(now.Tree, path[len(b.Folder)+1:])
			equal(t, "in a checkpoint, "+path, entry.Kind, checkpoint.Hidden)
		}
		return err
	}))

	b.sh(b.agent, "cp .env .env.local; sed -i s/PORT=1/PORT=2/ .env; mv api server; rm vault/real")
	if listed := b.listed(); strings.Contains(listed, "env") || strings.Contains(listed, "real") {
		t.Errorf("stand-ins are pending: %s", listed)
	}
	b.sh(b.agent, "echo own > dev.pem; echo KEY=paddock-placeholder-KEY-end > edited.env")
	contains(t, b.listed(), "added edited.env refused")
	b.applyAll()
	equal(t, "the real files", b.sh(b.original, "cat .env api/.env dev.pem vault/real"), before)
	equal(t, "placeholders at home", b.sh(b.original, "grep -rl paddock-placeholder . || true"), "")
}

func TestTheAgentsOwnKeyFileComesBackAndStaysOrdinary(t *testing.T) {
	b := newBench(t)
	b.sh(b.original, "echo one > file")
	b.send()
	b.sh(b.agent, "echo JWT_SECRET=generated > .env")
	b.applyAll()
	b.sh(b.agent, "echo PORT=2 >> .env")
	equal(t, "pending", b.listed(), "modified .env")
	b.sh(b.original, "echo API_KEY=PLANTED >> .env")
	b.applyAll()
	equal(t, "with the person's key in it", b.sh(b.original, "cat .env"), "JWT_SECRET=generated\nAPI_KEY=PLANTED")
}

func TestARebuiltGitHasNoToken(t *testing.T) {
	b := newBench(t, "*.sqlite")
	b.sh(b.original, withKeys)
	b.send()
	equal(t, "keys in the copy", b.sh(b.agent, planted), "")
	contains(t, b.sh(b.agent, "git remote get-url origin"), "https://me:paddock-placeholder-")
}

func TestACopyThatWasMadeWithItsKeysLosesThem(t *testing.T) {
	b := newBench(t)
	b.sh(b.original, withKeys)
	b.Show = []string{"*"}
	b.send()
	equal(t, "shown", b.sh(b.agent, planted), "./.env ./.git/config ./api/.env ./dev.pem ./vault/real")
	equal(t, "another setting needs another copy", b.Keys().ShowsOther(ctx, nil), true)
	s, _, err := b.load()
	must(t, err)
	s.KeysOut, b.Show = false, nil // as the first release left it
	must(t, b.save(s))
	b.sh(b.agent, "echo PORT=2 >> api/.env; echo work > file")

	b.send()
	equal(t, "keys in the copy", b.sh(b.agent, planted), "./api/.env")
	equal(t, "pending", b.listed(), "modified api/.env, modified file")
	b.applyAll()
	equal(t, "in the original", b.sh(b.original, "cat file .env api/.env dev.pem"),
		"work\nPORT=1\nTOKEN=PLANTED-2\nTOKEN=PLANTED-3\nPORT=2\nPRIVATE KEY PLANTED-4")
}

func TestNoKeyTravelsToAServer(t *testing.T) {
	f := newRemoteBench(t)
	f.sh(f.original, withKeys)
	f.send()
	equal(t, "keys on the server", f.sh(f.agent, planted), "")
	equal(t, "its files", f.sh(f.agent, "cat .env; git stash list | wc -l"), "PORT=1\nTOKEN=paddock-placeholder-TOKEN-end\n1")
	paths, _ := f.server.Keys().KeptOut()
	equal(t, "what the server says is kept out", len(paths), 5)
	equal(t, "edits at first", f.sendEdits().Changed, 0)

	f.sh(f.original, "echo NEW_TOKEN=PLANTED-6 | tee -a .env > .env.local")
	f.sh(f.agent, "echo MINE=1 >> api/.env")
	equal(t, "edits", f.sendEdits().Changed, 2)
	equal(t, "keys on the server", f.sh(f.agent, planted), "")
	equal(t, "new variables", f.sh(f.agent, "cat .env .env.local | grep -c NEW_TOKEN"), "2")
	equal(t, "pending", f.listed(), "")
	equal(t, "pending on the server", f.onServer(), 0)
}
