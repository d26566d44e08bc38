package guest

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAToolsResultIsFoundInTheTranscript(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		transcript, found := filepath.Join(t.TempDir(), "transcript"), make(chan bool, 1)
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		go func() { found <- awaitResult(ctx, transcript, 0, "call_1") }()
		written := ""
		for _, part := range []string{`{"id":"call_1"}{"tool_use_id":"call_10"}`, strings.Repeat("x", 200_000), `{"tool_use_id":"ca`, `ll_1"}`} {
			time.Sleep(time.Second)
			if len(found) > 0 {
				t.Fatalf("found after %d bytes", len(written))
			}
			written += part
			if err := os.WriteFile(transcript, []byte(written), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if !<-found {
			t.Error("not found")
		}
		if time.AfterFunc(time.Minute, cancel); awaitResult(ctx, transcript, 0, "call_2") {
			t.Error("another call's result was found")
		}
	})
}
