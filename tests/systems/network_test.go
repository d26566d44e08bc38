package systems

import (
	"fmt"
	"strings"

	"paddock/backend/api"
)

// network connects with no proxy, so that only the redirect can carry it. The computer's SSH server is what answers.
func (j job) network() {
	const read = `bash -c 'head -c 7 </dev/tcp/%s' 2>&1; true`
	j.do("net", "allow", sandbox, "host.paddock.internal:22")
	j.do("net", "deny", sandbox, "db.example")
	equal(j.t, "an allowed host", j.inside(fmt.Sprintf(read, "host.paddock.internal/22")), "SSH-2.0")
	j.inside(fmt.Sprintf(read, "db.example/45678"))
	var log []string
	for _, host := range data[[]api.Traffic](j, "net", "log", sandbox) {
		log = append(log, fmt.Sprint(host.Host, " ", host.Port, " ", host.Decision))
	}
	if want := "db.example 45678 denied"; !strings.Contains(strings.Join(log, "\n"), want) {
		j.t.Errorf("the network's log lacks %q: %q", want, log)
	}
}
