// Package quantity reads and writes sizes and counts as people type them.
package quantity

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"paddock/backend/api"
)

// Binary units: "4 GB" and "4GiB" both mean 4 × 2³⁰ bytes.
const (
	KB = 1 << 10
	MB = 1 << 20
	GB = 1 << 30
	TB = 1 << 40
)

var units = map[string]float64{"b": 1, "k": KB, "m": MB, "g": GB, "t": TB}

// Number reads "2", "1.5" or "1,5".
func Number(text string) (float64, error) {
	text = strings.TrimSpace(text)
	// "1,000" is one to some people and a thousand to others.
	if regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`).MatchString(text) {
		return 0, api.Errorf(api.CodeInvalid, "%q could mean two things.", text).
			Then("Write %s or %s.", strings.Replace(text, ",", "", 1), strings.Replace(text, ",", ".", 1))
	}
	if !regexp.MustCompile(`^(\d{1,15}([.,]\d{1,9})?|[.,]\d{1,9})$`).MatchString(text) {
		return 0, api.Errorf(api.CodeInvalid, "%.40q is not a number.", text).Then("Write one like 2 or 1.5.")
	}
	return strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
}

// Bytes reads "512m", "4g", "4 GB" or "1,5GiB". A bare number counts gigabytes
// up to 1024, as nobody means so few bytes, and bytes from a megabyte on.
func Bytes(text string) (int64, error) {
	parts := regexp.MustCompile(`^([\d.,]+)\pZ*(?:([kmgt])i?b?|(b))?$`).FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if parts == nil {
		return 0, api.Errorf(api.CodeInvalid, "%.40q is not a size.", text).Then("Write one like 512m or 4g.")
	}
	number, err := Number(parts[1])
	if err != nil {
		return 0, err
	}
	unit, given := units[parts[2]+parts[3]]
	switch {
	case given:
	case number <= 1024:
		unit = GB
	case number >= MB:
		unit = 1
	default:
		return 0, api.Errorf(api.CodeInvalid, "%.40q has no unit.", text).Then("Write %sm for megabytes.", parts[1])
	}
	if number*unit > 1<<60 {
		return 0, api.Errorf(api.CodeInvalid, "%.40q is larger than any machine.", text).Then("Write a size like 4g.")
	}
	if number > 0 && number*unit < 1 { // it would read as 0, which asks for no cap
		return 0, api.Errorf(api.CodeInvalid, "%.40q is less than a byte.", text).Then("Write a size like 4g.")
	}
	return int64(number * unit), nil
}

// Size writes bytes for a person, such as "1.5 GB".
func Size(bytes int64) string {
	value, unit := float64(bytes), "B"
	for _, larger := range []string{"KB", "MB", "GB", "TB"} {
		if value < 1024 {
			break
		}
		value, unit = value/1024, larger
	}
	if value >= 100 {
		value = math.Round(value)
	}
	return strconv.FormatFloat(math.Round(value*10)/10, 'f', -1, 64) + " " + unit
}
