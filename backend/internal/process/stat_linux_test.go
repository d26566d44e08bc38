package process

import (
	"os"
	"slices"
	"testing"
)

func TestStatIsParsedWhateverTheName(t *testing.T) {
	for content, want := range map[string]Stat{
		"7 (a) Z (1\n) T 4 5 6 7 -1 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23\n": {
			Name: "a) Z (1\n", State: 'T', Parent: 4, Session: 6, Faults: 10, ChildFaults: 11, Ticks: 29, ChildTicks: 33, Started: 22,
		},
		"7 () Z 4": {State: 'Z', Parent: 4},
		"":         {}, "7 (a)": {}, "7 ) S (": {}, "S 1": {},
	} {
		if got := ParseStat([]byte(content)); got != want || got.Alive() != (want.State == 'T') {
			t.Errorf("%q: got %+v", content, got)
		}
	}
}

func TestThisProcessIsListedAndRead(t *testing.T) {
	own := ReadStat(Dir(os.Getpid()))
	if !own.Alive() || own.Parent != os.Getppid() || own.Started == 0 || !slices.Contains(IDs("/proc"), os.Getpid()) {
		t.Errorf("got %+v", own)
	}
}
