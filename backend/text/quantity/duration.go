package quantity

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
)

const (
	day         = 24 * time.Hour
	maxDuration = 365 * day
)

var timeUnits = []struct {
	length time.Duration
	names  []string // the first is the one that is written
}{
	{day, []string{"d", "day", "days"}},
	{time.Hour, []string{"h", "hr", "hrs", "hour", "hours"}},
	{time.Minute, []string{"min", "m", "mins", "minute", "minutes"}},
	{time.Second, []string{"s", "sec", "secs", "second", "seconds"}},
}

// Duration reads "30m", "90 minutes", "1,5h", "1h30" or "1 h 30 min". A bare number
// counts minutes. "off", "never" and "0" give 0; any other is from a second to a year.
func Duration(text string) (time.Duration, error) {
	rest := strings.ToLower(strings.TrimSpace(text))
	if slices.Contains([]string{"off", "never", "none"}, rest) {
		return 0, nil
	}
	unreadable := api.Errorf(api.CodeInvalid, "%.40q is not a length of time.", text).Then("Write one like 30m, 2h or 1h30m, or off.")
	part := regexp.MustCompile(`^([\d.,]+)\pZ*([a-z]*)\pZ*`)
	var seconds float64
	// Each unit must be smaller than the one before, and a bare number takes the next one down.
	for next, bare := 0, 2; next == 0 || rest != ""; bare = next {
		found := part.FindStringSubmatch(rest)
		if found == nil {
			return 0, unreadable
		}
		rest = rest[len(found[0]):]
		unit := timeUnit(found[2])
		if found[2] == "" && rest == "" {
			unit = bare
		}
		number, err := Number(found[1])
		if err != nil || unit < next || unit >= len(timeUnits) {
			return 0, unreadable
		}
		seconds, next = seconds+number*timeUnits[unit].length.Seconds(), unit+1
	}
	if seconds != 0 && (seconds < 1 || seconds > maxDuration.Seconds()) {
		return 0, api.Errorf(api.CodeInvalid, "%.40q is too short or too long.", text).Then("Choose between a second and a year, or off.")
	}
	return time.Duration(seconds+0.5) * time.Second, nil
}

func timeUnit(name string) int {
	for at, unit := range timeUnits {
		if slices.Contains(unit.names, name) {
			return at
		}
	}
	return -1
}

// Time writes a length of time for a person, such as "1 h 30 min". Duration reads it back.
func Time(length time.Duration) string {
	var parts []string
	for _, unit := range timeUnits {
		if length >= unit.length {
			parts, length = append(parts, fmt.Sprintf("%d %s", length/unit.length, unit.names[0])), length%unit.length
		}
	}
	if parts == nil {
		return "off"
	}
	return strings.Join(parts, " ")
}
