package enginecontract

import (
	"encoding/json"
	"os/exec"

	"paddock/backend/engine/launch"
	"paddock/backend/link"
)

// The test is the service here, and dials nothing.
func redirect(s basic) {
	t, tools := s.t, s.folder("/tools")
	check(t, exec.Command("sh", "-c", `bash=$(command -v bash); cp $bash $(ldd $bash | grep -o '/[^ ]*') "$0"`, tools.Source).Run())
	spec := s.spec(tools)
	check(t, s.Run(ctx, spec))
	hello, asked := link.Hello{Workdir: "/", Env: []string{"PATH=/bin"}}, make(chan link.Destination, 1)
	hello.UID, hello.GID = launch.Owner()
	redirected := make(chan error, 1)
	session, _, err := launch.Connect(ctx, s.Engine, spec.Name, "", hello, func(stream *link.Stream, request link.Request) error {
		if request.Op == link.OpRedirect {
			redirected <- s.loader.Redirect(ctx, s.Engine, spec.Name, spec.Mounts[0].Source)
			return stream.Reply(nil)
		}
		var to link.Destination
		err := json.Unmarshal(request.Args, &to)
		asked <- to
		return err
	})
	check(t, err)
	defer session.Close()
	check(t, <-redirected)
	said := guest{Session: session, t: t}.sh("LD_LIBRARY_PATH=/tools /tools/bash -c 'cat </dev/tcp/192.0.2.7/45678'")
	if len(asked) == 0 || <-asked != "192.0.2.7:45678" {
		t.Errorf("the connection did not reach the service: %s", said)
	}
	eventually(t, "the mounter to end", func() bool { return len(must(s.Labelled(ctx, s.loader.Labels("mounter")))(t)) == 0 })
}
