package main

import "errors"

// work times a project's install and its check in a sandbox on the folder, against the same on the computer.
func (b *bench) work(folder string) (err error) {
	if _, err := b.Output("paddock", "create", "work", folder, "--image", "localhost/fixture"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.program("paddock", "rm", "work")()) }()
	for _, job := range []struct{ title, script string }{
		{"npm ci with an empty cache", `cache=$(mktemp -d); npm ci --cache "$cache" --no-audit --no-fund; rm -r "$cache"`},
		{"tsc on the project", "node_modules/.bin/tsc --outDir build --skipLibCheck src/*.ts"},
	} {
		times, err := medians(3, b.program("paddock", "exec", "work", "--", "sh", "-ec", job.script),
			b.program("sh", "-ec", `cd "$0"; `+job.script, folder))
		if err != nil {
			return err
		}
		b.within(job.title, times[0], "on the computer", times[1], 0)
	}
	return nil
}
