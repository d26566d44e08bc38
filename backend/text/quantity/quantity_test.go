package quantity

import (
	"testing"

	"paddock/backend/api"
)

func TestBytes(t *testing.T) {
	for text, want := range map[string]int64{
		"4g": 4 * GB, "4 GB": 4 * GB, "4GiB": 4 * GB, " 4\u00a0gb\n": 4 * GB, "512m": 512 * MB, "1.5": 1536 * MB, "1,5GiB": 1536 * MB,
		".5t": 512 * GB, "100b": 100, "4294967296": 4 * GB,
	} {
		if got, err := Bytes(text); got != want || err != nil {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "g", "-1g", "4x", "1e3", "1.2.3g", "1,024m", "2048", "999999999999999t", "4 g b"} {
		if got, err := Bytes(text); !api.HasCode(err, api.CodeInvalid) {
			t.Errorf("%q: got %d, %v", text, got, err)
		}
	}
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]float64{
		"2": 2, "1.5": 1.5, "1,5": 1.5, "0,125": 0.125, "1,000": 0, "": 0, "-1": 0, "NaN": 0, "inf": 0, "0x10": 0,
	} {
		if got, err := Number(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %g, %v", text, got, err)
		}
	}
}

func TestSize(t *testing.T) {
	for bytes, want := range map[int64]string{
		0: "0 B", 1023: "1023 B", KB: "1 KB", 1536 * MB: "1.5 GB", 100*MB + 400*KB: "100 MB", 2048 * TB: "2048 TB",
	} {
		if got := Size(bytes); got != want {
			t.Errorf("%d: got %s, want %s", bytes, got, want)
		}
	}
}
