//go:build unix

package policy_test

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"paddock/backend/agent/policy"
	"paddock/backend/api"
)

// processorTime stands still while other programs have the cores, which the clock does not.
func processorTime(t *testing.T) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		t.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano())
}

func TestWorkGrowsInStepWithTheLine(t *testing.T) {
	list := ruleList(starterRules() + ", !git restore *, !" + strings.Repeat("*a", 500) + "*b")
	for _, shape := range []struct{ head, repeated string }{
		{"", "("}, {"", "$("}, {"", "{ "}, {"ls ", `"${x:-`}, {"ls $((", "1+"}, {"ls $((", "!"}, {"[[ ", "! "},
		{"", "eval "}, {"", "sudo "}, {"", "ls|"}, {"", "x;"}, {"", "x >f&&"}, {"ls ", "{a,b}"}, {"ls ", "a"}, {"ls ", "$a"},
		{"find ", "-exec find "}, {"git ", "-x "}, {"npm ", "-x exec "}, {"rg ", "--pre=x "}, {"sed ", "p;"}, {"cat ", "<<a "},
		{"git ", "-C $a "}, {"ls ", "# \\"}, {"if a; then b; ", "elif a; then b; "},
	} {
		work := func(size int) time.Duration {
			command := shape.head + strings.Repeat(shape.repeated, (size-len(shape.head)-1)/len(shape.repeated)) + "x"
			before := processorTime(t)
			policy.Decide(api.Allowlist, list, policy.Request{Command: command})
			return processorTime(t) - before
		}
		// Sixteen times the line is 256 times the work where that is quadratic. The slack is for the collector.
		short, long := work(policy.MaxCommand/16), work(policy.MaxCommand)
		t.Logf("%q: %v, then %v", shape, short, long)
		if long > 64*short+2*time.Second {
			t.Errorf("%q: %v for the longest line, %v for a sixteenth of it", shape, long, short)
		}
	}
}
