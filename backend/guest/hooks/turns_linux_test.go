package hooks

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"paddock/backend/api"
	"paddock/backend/guest/vt"
	"paddock/backend/link"
)

// played is an agent whose hooks, transcript and title the test plays.
type played struct {
	*Turns
	t      *testing.T
	pid    int
	file   *os.File
	screen io.Writer

	telling sync.Mutex
	told    []link.TurnEvent
}

func play(t *testing.T, scenario func(*played)) {
	synctest.Test(t, func(t *testing.T) {
		file, err := os.Create(filepath.Join(t.TempDir(), "transcript"))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		p := &played{Turns: newTurns(), t: t, pid: os.Getpid(), file: file, screen: vt.ReadTitles(t.Name(), io.Discard)}
		p.forward = func(_ context.Context, _ time.Duration, _ link.Op, args, _ any) error {
			p.telling.Lock()
			defer p.telling.Unlock()
			p.told = append(p.told, args.(link.Turn).Event)
			return nil
		}
		p.SetSigns(link.Signs{IdleTitles: []string{"✳"}, Endings: []string{`"cut off"`}, Questions: []string{"Ask"}})
		scenario(p)
		p.finish(p.lifeOf(p.pid), p.pid)
		time.Sleep(time.Second) // for its watch to end
	})
}

func (p *played) hook(event link.TurnEvent, label string) {
	moment := link.Turn{Event: event, Label: label, Call: "call_1", Agent: p.pid}
	report := turnReport{Turn: moment, Terminal: p.t.Name(), Transcript: p.file.Name()}
	if err := p.handleReport(p.t.Context(), report); err != nil {
		p.t.Fatal(err)
	}
}

func (p *played) writes(to io.Writer, parts ...string) {
	for _, part := range parts {
		time.Sleep(2 * turnPoll)
		if _, err := io.WriteString(to, part); err != nil {
			p.t.Fatal(err)
		}
	}
}

func (p *played) is(state api.AgentState, told ...link.TurnEvent) {
	p.t.Helper()
	time.Sleep(5 * time.Second)
	p.telling.Lock()
	defer p.telling.Unlock()
	if report, _ := p.status(0); report.State != state || !slices.Equal(p.told, told) {
		p.t.Errorf("%q after %v, want %q after %v", report.State, p.told, state, told)
	}
	p.told = nil
}

func TestADeniedToolEndsWithItsResultInTheTranscript(t *testing.T) {
	play(t, func(p *played) {
		p.is("")
		p.hook(link.ToolStarts, "Bash")
		p.writes(p.file, `{"id":"call_1"}{"tool_use_id":"call_10"}`, strings.Repeat("x", 200_000), `{"tool_use_id":"ca`)
		p.is(api.AgentWorking, link.ToolStarts)
		p.writes(p.file, `ll_1"}`)
		p.is(api.AgentWorking, link.ToolEnds)
		p.hook(link.TurnEnds, "")
		p.is(api.AgentFinished, link.TurnEnds)
	})
}

func TestATurnWithNoLastHookEndsByASign(t *testing.T) {
	for name, sign := range map[string]func(*played){
		"transcript": func(p *played) { p.writes(p.file, `"cut `, `off"`) },
		"title":      func(p *played) { p.writes(p.screen, "text\x1b", "]0;\xe2", "\x9c\xb3 Idle\x1b\\", "\x1b]8;;a link\a") },
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(p *played) {
				sign(p) // of the turn before
				p.hook(link.TurnStarts, "a prompt")
				p.hook(link.ToolStarts, "Bash")
				life := p.lifeOf(p.pid)
				p.writes(p.file, "more")
				p.is(api.AgentWorking, link.TurnStarts, link.ToolStarts)
				sign(p)
				if p.is(api.AgentFinished, link.ToolEnds); life.Err() == nil {
					p.t.Error("its approvals would go on waiting")
				}
			})
		})
	}
}

func TestAQuoteOfAnEarlierEndIsNoEnd(t *testing.T) {
	play(t, func(p *played) {
		p.hook(link.TurnStarts, "a prompt")
		date := `"timestamp":"` + time.Now().Format(time.RFC3339Nano) + `"`
		p.writes(p.file, `{"text":"a prompt",`+date+"}\n", `{"request":["cut off","a prompt"]}`+"\n")
		p.is(api.AgentWorking, link.TurnStarts)
		p.writes(p.file, `{"text":"cut off",`, date+"}\n")
		p.is(api.AgentFinished)
	})
}

func TestAPromptDuringTheLastTurnsCheckpointGoesOn(t *testing.T) {
	play(t, func(p *played) {
		quick := p.forward
		p.forward = func(ctx context.Context, timeout time.Duration, op link.Op, args, result any) error {
			if args.(link.Turn).Event == link.ToolEnds {
				time.Sleep(2 * time.Second)
			}
			return quick(ctx, timeout, op, args, result)
		}
		p.hook(link.ToolStarts, "Bash")
		p.writes(p.file, `"cut off"`)
		time.Sleep(time.Second)
		p.hook(link.TurnStarts, "the next prompt")
		p.is(api.AgentWorking, link.ToolStarts, link.TurnStarts, link.ToolEnds)
	})
}

func TestATurnEndsWithItsAgent(t *testing.T) {
	play(t, func(p *played) {
		p.pid = 1 << 30 // above any that Linux gives
		p.hook(link.TurnStarts, "a prompt")
		p.is(api.AgentFinished, link.TurnStarts)
	})
}

func TestAQuestionIsNotAnEnd(t *testing.T) {
	play(t, func(p *played) {
		p.hook(link.TurnStarts, "Ask")
		p.writes(p.screen, "\x1b]0;✳ for a moment\a", "\x1b]0;busy\a")
		p.is(api.AgentWorking, link.TurnStarts)
		p.hook(link.ToolStarts, "Ask")
		p.writes(p.screen, "\x1b]2;✳ Idle\a")
		p.is(api.AgentWaiting)
		p.hook(link.ToolEnds, "Ask")
		p.is(api.AgentWorking)
	})
}
