package setupcache

import (
	"archive/tar"
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// keysOf takes pairs of a name and a content, which go on top of a small project.
func keysOf(t *testing.T, command string, files ...string) inputs {
	t.Helper()
	root, err := os.OpenRoot(t.TempDir())
	check(t, err)
	defer root.Close()
	files = append([]string{"package.json", "\uFEFF{}", "package-lock.json", "1", "src/a.ts", "1", ".git/HEAD", "1"}, files...)
	for i := 0; i < len(files); i += 2 {
		check(t, root.MkdirAll(filepath.Dir(files[i]), 0o755))
		check(t, root.WriteFile(files[i], []byte(files[i+1]), 0o644))
	}
	sources, err := sourceKey(t.Context(), root, "base")
	check(t, err)
	return inputs{manifestKey(t.Context(), root, command, "base"), sources}
}

func TestAKeyCoversAllThatASetUpMayRead(t *testing.T) {
	usual := keysOf(t, "npm ci")
	word := func(key, usual string) string {
		return map[bool]string{true: "same", false: "other"}[key == usual] + map[bool]string{true: " (none)"}[key == ""]
	}
	for _, c := range [][5]string{
		{"npm ci", ".git/HEAD", "2", "same", "same"},
		{"npm ci", "src/a.ts", "2", "same", "other"},
		{"npm ci", ".env", "A=1", "same", "other"},
		{"npm ci", ".git/config", "2", "same", "other"},
		{"cd web && npm ci --no-audit\ngo mod download\n" + ignoreModules, "src/a.ts", "1", "same", "same"},
		{"npm ci", "package-lock.json", "2", "other", "other"},
		{"npm ci", "web/package.json", `{"scripts":{"test":"x"}}`, "other", "other"},
		{"npm ci", ".npmrc", "fund=false", "other", "other"},
		{"npm ci && npm run build", "src/a.ts", "1", "other (none)", "same"},
		{"npm ci; make", "src/a.ts", "1", "other (none)", "same"},
		{"npm install ./local", "src/a.ts", "1", "other (none)", "same"},
		{"npm ci", "package.json", `{"scripts":{"prepare":"tsc"}}`, "other (none)", "other"},
		{"npm ci", "package.json", `{"dependencies":{"a":"file:a"}}`, "other (none)", "other"},
		{"npm ci", "package.json", `{"devDependencies":{"a":"./a"}}`, "other (none)", "other"},
		{"npm ci", "package.json", `{`, "other (none)", "other"},
		{"npm ci", "web/package.json", `{"bin":"cli.js"}`, "other (none)", "other"},
		{"npm ci", ".npmrc", "node-options=--require ./x", "other (none)", "other"},
		{"npm ci", "node_modules/a/index.js", "", "other (none)", "other"},
		{"pnpm install", ".pnpmfile.cjs", "", "other (none)", "other"},
	} {
		got := keysOf(t, c[0], c[1], c[2])
		if a, b := word(got.manifests, usual.manifests), word(got.sources, usual.sources); a != c[3] || b != c[4] {
			t.Errorf("%q: by manifests %s, by sources %s", c, a, b)
		}
	}
}

func TestAResultShowsWhatItDependsOn(t *testing.T) {
	const script = `{"scripts":{"postinstall":"node x"}}`
	for _, c := range [][3]string{
		{"/shop/node_modules/a/package.json", `{"scripts":{"prepare":"tsc"}}`, "manifests"},
		{"/shop/node_modules/esbuild/package.json", script, "manifests"},
		{"/shop/node_modules/a/test/package.json", "{", "manifests"},
		{"/home/agent/.npm/x", "", "manifests"},
		{"/shop/node_modules/.pnpm/p/node_modules/@prisma/client/package.json", script, "sources"},
		{"/shop/node_modules/a/binding.gyp", "{}", "sources"},
		{"/shop/dist/a.js", "", "sources"},
		{"/shop/.git/hooks/pre-commit", "", "sources"},
		{"/shop/.git/refs/heads/x", "", "repository"},
		{"/shop/dist/a.js", strings.Repeat("x", 64<<10-4) + "paddock/one", "branch"},
	} {
		var packed bytes.Buffer
		archive := tar.NewWriter(&packed)
		check(t, archive.WriteHeader(&tar.Header{Name: c[0], Size: int64(len(c[1]))}))
		_, err := archive.Write([]byte(c[1]))
		check(t, err)
		check(t, archive.Close())
		fromManifests, err := inspect(&packed, "/shop", "paddock/one")
		got := map[bool]string{true: "manifests", false: "sources"}[fromManifests]
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c[2]) {
			t.Errorf("%s: %s", c[0], got)
		}
	}
}

func TestTheStoreIsBoundedAndDropsWhatIsDamaged(t *testing.T) {
	dir := t.TempDir()
	s := Open(dir)
	add := func(key string) {
		draft, err := s.draft()
		check(t, err)
		check(t, draft.Truncate(maxResult))
		check(t, draft.Close())
		check(t, s.add(result{Key: key, Size: maxResult}, draft.Name()))
	}
	holds := func(want string) {
		t.Helper()
		var names []string
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			names = append(names, file.Name())
		}
		if got := strings.Join(names, " "); got != want || 2*len(s.List()) != len(names) {
			t.Fatalf("it holds %q and lists %v, in place of %q", got, s.List(), want)
		}
	}
	add("a")
	add("b")
	used, found := s.lend(filepath.Join(t.TempDir(), "lent"), func(r result) bool { return r.Key == "a" })
	if !found {
		t.Fatal("a is not lent")
	}
	add("c")
	holds("a.json a.tar c.json c.tar")

	check(t, os.Truncate(s.path("c", archiveEnd), 1))
	check(t, os.WriteFile(filepath.Join(dir, "draft-1"), nil, 0o600))
	s = Open(dir)
	holds("a.json a.tar")

	used.Made = time.Now().Add(-maxAge - time.Hour)
	check(t, s.write(used))
	s = Open(dir)
	holds("")
}
