package quantity

import (
	"math"
	"strings"
	"testing"
	"time"

	"paddock/backend/api"
)

// refusedWell is true of an error that names the next step, and does not echo a long input.
func refusedWell(err error) bool {
	failure := api.AsError(err)
	return failure.Code == api.CodeInvalid && failure.Next != "" && len(failure.Error()) < 600
}

// A size that is accepted is in range, and reads back from how it is shown, but for rounding.
func FuzzBytes(f *testing.F) {
	for _, text := range []string{
		"512m", "4 GB", "1,5GiB", "2", "1,000", "1023.96k", "0.1b", "1048576t", strings.Repeat("9", 1000), strings.Repeat("x", 1000),
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		size, err := Bytes(text)
		if err != nil {
			if !refusedWell(err) {
				t.Errorf("%.80q: %.200v", text, err)
			}
			return
		}
		again, err := Bytes(Size(size))
		if size < 0 || err != nil || math.Abs(float64(again-size)) > float64(size)/20 {
			t.Errorf("%q is %d, shown as %q, which is %d: %v", text, size, Size(size), again, err)
		}
		if size == 0 && strings.ContainsAny(text, "123456789") {
			t.Errorf("%q is 0, which means no cap or the default", text)
		}
	})
}

// A length of time that is accepted is in range, and reads back exactly from how it is shown.
func FuzzDuration(f *testing.F) {
	for _, text := range []string{"30m", "1h30", "1,5 hours", "1 d 2 h 3 min 4 s", "off", "365d", "0.9s", "1s5", strings.Repeat("9", 1000)} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		length, err := Duration(text)
		if err != nil {
			if !refusedWell(err) {
				t.Errorf("%.80q: %.200v", text, err)
			}
			return
		}
		if again, err := Duration(Time(length)); again != length || err != nil || length < 0 || length > maxDuration || length%time.Second != 0 {
			t.Errorf("%q is %v, shown as %q, which is %v: %v", text, length, Time(length), again, err)
		}
		if length == 0 && strings.ContainsAny(text, "123456789") {
			t.Errorf("%q is taken for off", text)
		}
	})
}
