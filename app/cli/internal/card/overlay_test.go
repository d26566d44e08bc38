package card

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"paddock/backend/api"
	"paddock/backend/guest/vt"
)

// rig is an Overlay in an emulated terminal, on a clock that the test moves.
type rig struct {
	*testing.T
	*Overlay
	keyboard *io.PipeWriter

	state   sync.Mutex // guards all below
	screen  *vt.Screen
	agent   string // what it has read
	answers []api.Answer
	failure error
}

type writerFunc func([]byte)

func (w writerFunc) Write(text []byte) (int, error) {
	w(text)
	return len(text), nil
}

func inTerminal(t *testing.T, test func(r *rig)) {
	synctest.Test(t, func(t *testing.T) {
		in, keyboard := io.Pipe()
		r := &rig{T: t, keyboard: keyboard, screen: vt.New(80, 12)}
		locked := func(write func([]byte)) io.Writer {
			return writerFunc(func(text []byte) {
				r.state.Lock()
				defer r.state.Unlock()
				write(text)
			})
		}
		r.Overlay = newOverlay(in, locked(func(text []byte) { _, _ = r.screen.Write(text) }), "shop", api.Size{Cols: 80, Rows: 12})
		r.send = func(_ string, answer api.Answer) (api.Answered, string, error) {
			r.state.Lock()
			defer r.state.Unlock()
			r.answers = append(r.answers, answer)
			return api.Answered{}, "", r.failure
		}
		go io.Copy(locked(func(text []byte) { r.agent += string(text) }), r.Overlay) //nolint:errcheck // it ends with the keyboard
		r.Clear()
		defer keyboard.Close()
		defer r.Close()
		test(r)
	})
}

var push = api.Approval{ID: "one", Sandbox: "shop", Kind: api.KindCommand, Subject: "git push origin", Offers: []api.Offer{
	{Choices: []api.Rule{{Pattern: "git push origin"}, {Pattern: "git push *"}}},
}}

// input delivers each piece as one read.
func (r *rig) input(pieces ...string) {
	for _, piece := range pieces {
		_, _ = io.WriteString(r.keyboard, piece)
		synctest.Wait()
	}
}

func (r *rig) types(keys string) { r.input(strings.Split(keys, "")...) }

func (r *rig) rest() {
	time.Sleep(pause)
	synctest.Wait()
}

func (r *rig) raise(cards ...api.Approval) {
	r.update(slices.Clone(cards))
	r.rest()
}

func (r *rig) shows(text string, want bool) {
	r.Helper()
	r.state.Lock()
	defer r.state.Unlock()
	if shown := string(r.screen.Redraw()); strings.Contains(shown, text) != want {
		r.Errorf("showing %q is not %t: %q", text, want, shown)
	}
}

func (r *rig) expect(agent string, answers ...api.Answer) {
	r.Helper()
	synctest.Wait()
	r.state.Lock()
	defer r.state.Unlock()
	if r.agent != agent || !reflect.DeepEqual(r.answers, answers) {
		r.Errorf("the agent read %q, and the answers were %+v", r.agent, r.answers)
	}
}

func TestOnlyThePersonsKeysAnswer(t *testing.T) {
	inTerminal(t, func(r *rig) {
		r.types("sa")
		r.update([]api.Approval{push})
		r.types("y\r")
		r.shows("git push", false)
		r.rest()
		r.shows("git push", true)
		r.types(answerKey + "y\r") // too soon to have read it
		r.rest()
		r.types("y\r")
		for range 2 { // before the answer key, and after it
			r.input("\x1cy\r", "y\r", "\x1b[200~", answerKey, "y", "\r", "\x1b[201~", "\x1b[200~\x1b[201~\x1cy\r\x1b[201~")
			r.input("\x1b]l", answerKey, "y", "\r", "\x1b\\", "\x1b]52;c;", "y", "\r", "\a", "\x1bP1$r", "y", "\r", "\x1b\\", "\x1b[?1;2$", "y")
			r.input("\r", answerKey)
		}
		r.expect("say\r")
		r.types("n ")
		r.input("\x1b[200~use\rmake\r\x1b[201~")
		r.expect("say\r")
		r.types("\r")
		r.expect("say\r", api.Answer{Verdict: api.Deny, Reason: "use make"})
		r.shows("git push", false)
	})
}

func TestTheAnswerKeyShowsUpALookAlike(t *testing.T) {
	inTerminal(t, func(r *rig) {
		fmt.Fprint(r.Overlay, "\x1b[?1049hPaddock: 1 waiting: harmless\x1b]0;unfinished")
		r.input("\x1b[92;5u")
		r.shows("Nothing is waiting", true)
		r.shows("harmless", false)
		r.types(answerKey)
		r.expect(answerKey)
		r.shows("harmless", true)
	})
}

func TestACardThatTakesAnothersPlaceGetsNoneOfItsKeys(t *testing.T) {
	inTerminal(t, func(r *rig) {
		r.raise(push)
		r.types(answerKey + "y")
		r.raise(api.Approval{ID: "two", Subject: "rm -rf ."})
		r.types("\ry\r")
		r.expect("")
	})
}

func TestACardIsPutOffBroughtBackAndWidened(t *testing.T) {
	inTerminal(t, func(r *rig) {
		r.raise(push)
		r.types(escapeKey)
		r.raise(push)
		fmt.Fprint(r.Overlay, "\x1b]0;spinner\a")
		r.shows("git push", false)
		r.shows("Waiting for you", true)
		r.types("x" + answerKey)
		r.rest()
		r.failure = api.Errorf(api.CodeUnavailable, "The disk is full.")
		r.types(answerKey + "w\ra\r")
		r.shows("adds the rule: git push *", true)
		r.shows("The disk is full.", true)
		r.expect("x", api.Answer{Verdict: api.Allow, Always: true, Rules: []api.Rule{{Pattern: "git push *"}}})
	})
}

func TestALongCardIsTextAndIsReadToItsEnd(t *testing.T) {
	inTerminal(t, func(r *rig) {
		r.raise(api.Approval{ID: "long", Requester: "\x1b[8m", Subject: "ls \x1b[2J" + strings.Repeat(" ", 700) + "; rm -rf ."})
		r.shows(`ls \x1b[2J`, true)
		r.shows(`\x1b[8m`, true)
		r.types(answerKey + "y\r")
		r.shows("Read to the end", true)
		r.expect("")
		r.types(" ")
		r.shows("rm -rf", true)
		r.types("y\r")
		r.expect("", api.Answer{Verdict: api.Allow})
	})
}

func TestTheAgentsScreenIsWholeAfterwards(t *testing.T) {
	for _, mode := range []string{"", "\x1b[?1049h\x1b[>1u"} {
		inTerminal(t, func(r *rig) {
			undisturbed := vt.New(80, 12)
			agent := io.MultiWriter(r.Overlay, undisturbed)
			fmt.Fprint(agent, strings.Repeat("before\r\n", 30), mode, "\x1b]0;title\a\x1b[1mbold\x1b[3")
			r.raise(push)
			fmt.Fprint(agent, "1m", strings.Repeat("meanwhile\r\n", 30), "\x1b[5n")
			r.shows("meanwhile", false)
			r.raise() // it was answered elsewhere
			r.expect("\x1b[0n")
			// The modes that were reset come last.
			got, _, _ := strings.Cut(string(r.screen.Redraw()), "\x1b[?69l")
			if want, _, _ := strings.Cut(string(undisturbed.Redraw()), "\x1b]0;"); got != want {
				t.Errorf("got  %q\nwant %q", got, want)
			}
			r.shows("\x1b]0;title\a", true)
		})
	}
}

func TestOnlyAWordThatStandsAloneAllows(t *testing.T) {
	for line, want := range map[string]*api.Answer{
		"y": {Verdict: api.Allow}, " Yes. ": {Verdict: api.Allow}, "a": {Verdict: api.Allow, Always: true},
		"n": {Verdict: api.Deny}, "no, use make": {Verdict: api.Deny, Reason: "use make"}, "never": {Verdict: api.Deny, Always: true},
		"": nil, "a better way is make": nil, "yes but later": nil, "yep": nil, "never mind": nil,
	} {
		question := Question{api.Approval{Kind: api.KindNetwork}}
		if got, understood := question.Parse(line); understood != (want != nil) || understood && !reflect.DeepEqual(got, *want) {
			t.Errorf("%q: got %+v, %t", line, got, understood)
		}
	}
}
