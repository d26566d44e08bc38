package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"paddock/backend/client"
	"paddock/tests/rig"
)

const (
	sentFiles  = 10_000
	sendRounds = 5
	editedSize = 256 << 10
	roundTrip  = 100 * time.Millisecond
)

// sender is a computer that has added the server as the remote tower, by SSH.
type sender struct {
	*rig.Computer
	server *rig.Computer
	wire   *rig.Wire
}

func (s sender) do(program string, args ...string) error {
	_, err := s.Output(program, args...)
	return err
}

func (s sender) onTower(args ...string) error {
	return s.do("paddock", append([]string{"--remote", "tower"}, args...)...)
}

func (s sender) create(name, folder string) error {
	return s.onTower("create", name, folder, "--image", "localhost/fixture")
}

func (b *bench) remote() (err error) {
	var s sender
	if s.server, err = rig.NewComputer(true); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.server.Close()) }()
	if err := s.server.ImportFixture("localhost/fixture"); err != nil {
		return err
	}
	sshd, err := s.server.StartSSHD()
	if err != nil {
		return err
	}
	defer sshd.Close()
	if s.Computer, err = rig.NewComputer(os.Geteuid() != 0); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if s.wire, err = s.ConfigureSSH("tower", sshd); err != nil {
		return err
	}
	defer s.wire.Close()
	if err := s.do("paddock", "remote", "add", "tower", "ssh://tower"); err != nil {
		return err
	}
	if err := b.roundTrips(s); err != nil {
		return err
	}
	if err := b.firstSend(s); err != nil {
		return err
	}
	return b.laterSend(s)
}

// roundTrips counts them by how much longer a command takes once the wire is slow.
func (b *bench) roundTrips(s sender) error {
	if err := s.onTower("create", "bench", "--image", "localhost/fixture", "--approval", "allowlist", "--allow", "true"); err != nil {
		return err
	}
	far := &bench{service: client.New(s.Home(), "api").At("tower")}
	contenders := []func() error{
		far.execTrue("bench"), far.execTool("true"), func() error { return s.onTower("exec", "bench", "--", "true") },
		func() error { return s.do("sh", "-c", "ssh tower true") },
	}
	near, err := medians(11, contenders...)
	if err != nil {
		return err
	}
	s.wire.Delay(roundTrip)
	slow, err := medians(11, contenders...)
	if s.wire.Delay(0); err != nil {
		return err
	}
	trips := func(i int) float64 { return float64(slow[i]-near[i]) / float64(roundTrip) }
	for i, title := range []string{"remote command through the API", "remote exec tool", "remote paddock exec, whole process"} {
		b.add(trips(i) > 0.5 && trips(i) < 1.5, title, millis(slow[i]), fmt.Sprintf("ssh true, %.1f trips", trips(3)),
			fmt.Sprintf("%.2f trips of %v", trips(i), roundTrip), "1 round trip")
	}
	return far.service.Remove(context.Background(), "bench", true)
}

// firstSend takes the send to be all that the files add to a create: reading, sending and unpacking them, and their first checkpoint there.
func (b *bench) firstSend(s sender) error {
	empty, folder, round := s.Path("user/empty"), "", 0
	fresh := func() error { // so that no round finds anything stored
		round++
		folder = s.Path(fmt.Sprint("user/project", round))
		defer syscall.Sync()
		return errors.Join(os.MkdirAll(empty, 0o755), fill(folder, sentFiles))
	}
	tar := func() error {
		return s.do("sh", "-c", `tar -C "$0" -cf - . | ssh tower "mkdir '$1' && tar -C '$1' -xf -"`, folder,
			s.server.Path(fmt.Sprint("user/untarred", round)))
	}
	flush := func() error { syscall.Sync(); return nil }
	full := func() error { return s.create(fmt.Sprint("full", round), folder) }
	// The copies stay, as tar's do: a disk that has just deleted as many files is slow to make new ones.
	finish := func() error {
		count, err := s.Output("paddock", "--remote", "tower", "exec", fmt.Sprint("full", round), "--", "sh", "-c", "find . -type f | wc -l")
		if err == nil && count != fmt.Sprintln(sentFiles) {
			err = fmt.Errorf("the copy holds %s files, not %d", count, sentFiles)
		}
		return errors.Join(err, s.onTower("rm", "bare"))
	}
	login := func() error { return s.do("sh", "-c", "ssh tower true") }
	times, err := medians(sendRounds, fresh, tar, flush, full, flush, func() error { return s.create("bare", empty) }, login, finish)
	if err != nil {
		return err
	}
	b.within(fmt.Sprintf("first send, %d files", sentFiles), times[3]-times[5], "tar through ssh", times[1], 2)
	b.within("the same, against an ssh that is logged in", times[3]-times[5], "tar less the login", times[1]-times[6], 0)
	b.within("the whole create with them", times[3], "tar through ssh", times[1], 0)
	return nil
}

// laterSend counts every byte on the wire, of SSH and HTTP too. The edit cannot be compressed.
func (b *bench) laterSend(s sender) error {
	folder := s.Path("user/project1")
	for _, later := range []struct {
		title string
		send  func() error
	}{
		{"send after a one-file change", func() error { return s.onTower("send", "full1") }},
		{"another sandbox after a one-file change", func() error { return s.create("twin", folder) }},
	} {
		content := make([]byte, editedSize)
		_, _ = rand.Read(content) // it cannot fail
		before := s.wire.Sent()
		if err := errors.Join(os.WriteFile(filepath.Join(folder, "package2/module3/part4/edited"), content, 0o644), later.send()); err != nil {
			return err
		}
		sent := s.wire.Sent() - before
		ratio := float64(sent) / editedSize
		b.add(ratio >= 1 && ratio <= 1.1, later.title, fmt.Sprintf("%d kB", sent>>10), fmt.Sprintf("the file %d kB", editedSize>>10),
			fmt.Sprintf("%.2f× its size", ratio), "within 1.1×")
	}
	return nil
}
