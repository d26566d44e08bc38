package chat

import (
	"reflect"
	"testing"

	"paddock/backend/api"
)

func TestOnlyAWordThatStandsAloneAllows(t *testing.T) {
	for line, want := range map[string]*api.Answer{
		"y": {Verdict: api.Allow}, " Yes. ": {Verdict: api.Allow}, "a": {Verdict: api.Allow, Always: true},
		"n": {Verdict: api.Deny}, "no, use make": {Verdict: api.Deny, Reason: "use make"},
		"": nil, "a better way is make": nil, "yes but later": nil, "yep": nil,
	} {
		if got, understood := parseAnswer(line); understood != (want != nil) || understood && !reflect.DeepEqual(got, *want) {
			t.Errorf("%q: got %+v, %t", line, got, understood)
		}
	}
}
