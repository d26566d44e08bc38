package image

import (
	"fmt"
	"testing"
	"time"

	"paddock/backend/engine"
)

func TestMeter(t *testing.T) {
	m := &meter{began: time.Unix(0, 0)}
	add := func(second int64, news engine.Progress) { m.add(news, time.Unix(second, 0)) }
	expect := func(second int64, want string) {
		t.Helper()
		d := m.read(time.Unix(second, 0), true)
		if got := fmt.Sprintf("%d/%d at %d/s, %d s left, silent %t", d.Bytes, d.Total, d.BytesPerSecond, d.SecondsLeft, d.Silent); got != want {
			t.Errorf("second %d: got %s, want %s", second, got, want)
		}
	}
	expect(1, "0/0 at 0/s, 0 s left, silent false")
	expect(2, "0/0 at 0/s, 0 s left, silent true")

	add(3, engine.Progress{Layer: "a"})
	add(4, engine.Progress{Layer: "a", Bytes: 100, Total: 1000})
	add(5, engine.Progress{Layer: "quick", Bytes: 100})
	add(5, engine.Progress{Layer: "quick", Complete: true})
	expect(5, "200/1100 at 100/s, 10 s left, silent false")
	expect(10, "200/1100 at 0/s, 0 s left, silent false") // a stall

	add(11, engine.Progress{Layer: "a", Bytes: 10, Total: 1000}) // a retry
	expect(11, "110/1100 at 0/s, 0 s left, silent false")
	add(12, engine.Progress{Layer: "a", Complete: true})
	m.over = true
	expect(12, "1100/1100 at 0/s, 0 s left, silent false")
}
