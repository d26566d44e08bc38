package logout

import "testing"

func TestOnlyTheEndOfASessionQuitsUnasked(t *testing.T) {
	const reallyLogOut, restart, shutDown = 0x726c676f, 0x72657374, 0x73687574
	for reason, want := range map[uint32]bool{reallyLogOut: true, restart: true, shutDown: true, 0: false, 0x71756974: false} {
		if got := EndsSession("darwin", reason); got != want {
			t.Errorf("%#x: got %t", reason, got)
		}
	}
	if EndsSession("linux", shutDown) {
		t.Error("another system has no such codes")
	}
}
