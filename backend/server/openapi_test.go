package server

import (
	"bytes"
	"flag"
	"os"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/openapi.json")

func TestOpenAPIDocumentIsCurrent(t *testing.T) {
	const path = "../../docs/openapi.json"
	described, err := New(Parts{}).OpenAPI()
	if err != nil {
		t.Fatal(err)
	}
	described = append(described, '\n')
	if *update {
		if err := os.WriteFile(path, described, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if committed, _ := os.ReadFile(path); !bytes.Equal(committed, described) {
		t.Fatal("docs/openapi.json is stale: run `make types`")
	}
}
