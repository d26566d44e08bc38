//go:build unix

package copies

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"paddock/tests/foldertest"
)

const manyFolders = 60

// TestMain lets the test program stand in for a service that makes a copy, and applies all of it.
func TestMain(m *testing.M) {
	data, original, isService := strings.Cut(os.Getenv("COPY_IN"), "\n")
	if !isService {
		os.Exit(m.Run())
	}
	b := benchIn(new(testing.T), foldertest.Folder(data), foldertest.Folder(original))
	b.send()
	b.applyBehindCheckpoint()
}

// killedAt runs a service, and kills it as soon as a path has that text. It reports whether that cut it short.
func (b *bench) killedAt(in foldertest.Folder, path, text string) bool {
	service := exec.Command(os.Args[0])
	service.Env = append(os.Environ(), "COPY_IN="+string(b.data)+"\n"+string(b.original))
	must(b.t, service.Start())
	ended := make(chan error, 1)
	go func() { ended <- service.Wait() }()
	for len(ended) == 0 && in.Text(path) != text {
		continue
	}
	_ = service.Process.Kill() // it may have ended
	return <-ended != nil
}

// restarted has nothing of the last service in memory.
func (b *bench) restarted() *bench { return benchIn(b.t, b.data, b.original) }

func eachFolder(work func(in string)) {
	for i := range manyFolders {
		work(fmt.Sprintf("%02d/", i))
	}
}

func TestACopyThatAKillCutShortIsMadeAnew(t *testing.T) {
	b := newBench(t)
	eachFolder(func(in string) { b.original.Write(t, in+"a", "first", in+"b", strings.Repeat(in, 20_000)) })
	for attempt := 0; ; attempt++ {
		b.killedAt(b.agent, "01/a", "first")
		if b.agent.Text("59/a") != "first" {
			break
		}
		equal(t, "every kill came too late", attempt == 50, false)
		must(t, b.Drop(ctx))
	}
	b = b.restarted()
	equal(t, "pending in half a copy", b.listed(), "")
	b.send()
	b.agent.Expect(t, b.original.State(t))
	equal(t, "pending", b.listed(), "")
}

func TestAnApplyThatIsKilledLosesNothingAndTheNextFinishesIt(t *testing.T) {
	for attempt := 0; !killApplies(t); attempt++ {
		equal(t, "every kill came too late", attempt == 20, false)
	}
}

// killApplies reports whether any of them was cut short.
func killApplies(t *testing.T) bool {
	b := newBench(t)
	eachFolder(func(in string) {
		b.original.Write(t, in+"both", "first", in+"edited", "first", in+"swapped/file", "first", in+"was-file", "first")
	})
	b.send()
	eachFolder(func(in string) {
		b.agent.Remove(t, in+"swapped", in+"was-file")
		b.agent.Write(t, in+"both", "agent", in+"edited", "agent", in+"swapped", "agent", in+"was-file/added", "agent")
		b.original.Write(t, in+"both", "mine")
	})
	want := b.agent.State(t)
	eachFolder(func(in string) {
		want[in+"both.agent-d4f0bc"], want[in+"both"] = want[in+"both"], foldertest.Folder(b.original.At(in)).State(t)["both"]
	})
	cutShort := 0
	for _, reached := range [][2]string{
		{"58/swapped/file", "<none>"}, {"20/swapped/file", "<none>"}, {"01/edited", "agent"},
		{"15/swapped", "agent"}, {"30/was-file/added", "agent"},
	} {
		if b.killedAt(b.original, reached[0], reached[1]) {
			cutShort++
		}
		eachFolder(func(in string) {
			edited := b.original.Text(in + "edited")
			equal(t, in+" is whole", b.original.Text(in+"both") == "mine" && (edited == "first" || edited == "agent"), true)
		})
	}
	b = b.restarted()
	b.applyAll()
	b.original.Expect(t, want)
	equal(t, "pending", b.listed(), "")
	return cutShort > 0
}
