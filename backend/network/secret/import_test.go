package secret

import (
	"fmt"
	"strings"
	"testing"

	"paddock/backend/api"
)

func expectImport(t *testing.T, vault *Vault, file string, request api.ImportSecrets, want string) {
	t.Helper()
	request.Content = []byte(file)
	report, err := vault.Import(request)
	var got []string
	for _, line := range report {
		got = append(got, line.Env+":"+string(line.Outcome))
	}
	if err != nil || strings.Join(got, " ") != want || strings.Contains(fmt.Sprint(report), "made-up") {
		t.Errorf("got %+v, %v; want %s", report, err, want)
	}
}

// expectGiven compares "VARIABLE=VALUE@FIRST-HOST" of each key of a sandbox.
func expectGiven(t *testing.T, vault *Vault, sandbox, want string) {
	t.Helper()
	var got []string
	for _, key := range vault.For(sandbox) {
		got = append(got, key.Env+"="+key.Value+"@"+key.Hosts[0])
	}
	if strings.Join(got, " ") != want {
		t.Errorf("%s gets %v, want %s", sandbox, got, want)
	}
}

func TestImportGuessesNoHost(t *testing.T) {
	const file = "ANTHROPIC_API_KEY=made-up-a\nGH_TOKEN=made-up-g\nMINE=ghp_made-up\nPORT=3000\nEMPTY=\nmade-up-alone==\n" +
		"GEMINI_API_KEY=${FROM_ELSEWHERE}\nOPENAI_API_KEY=made-up-o\nOPENAI_BASE_URL=https://gateway.example/v1\n"
	vault := open(t, t.TempDir())
	expectImport(t, vault, file, api.ImportSecrets{},
		"ANTHROPIC_API_KEY:stored GH_TOKEN:stored MINE:needs-hosts PORT:unusable "+
			"GEMINI_API_KEY:unusable OPENAI_API_KEY:needs-hosts OPENAI_BASE_URL:needs-hosts")
	expectImport(t, vault, file, api.ImportSecrets{Env: "MINE", Hosts: []string{"mine.example"}}, "MINE:stored")
	expectGiven(t, vault, "shop", "ANTHROPIC_API_KEY=made-up-a@api.anthropic.com MINE=ghp_made-up@mine.example")
	for _, bad := range []api.ImportSecrets{
		{Content: []byte(file), Hosts: []string{"a.example"}}, {Content: []byte(file), Env: "ABSENT"},
		{Content: []byte("OPENAI_API_KEY=made-up-o\n?")},
	} {
		if _, err := vault.Import(bad); !api.HasCode(err, api.CodeInvalid) || len(vault.List()) != 3 {
			t.Errorf("%+v: %v", bad, err)
		}
	}
}

func TestImportReplacesOnlyWhenTold(t *testing.T) {
	vault := open(t, t.TempDir(), key("mine", "OPENAI_API_KEY", "", "made-up-old"))
	expectImport(t, vault, "OPENAI_API_KEY=made-up-old", api.ImportSecrets{}, "OPENAI_API_KEY:unchanged")
	expectImport(t, vault, "OPENAI_API_KEY=made-up-new", api.ImportSecrets{}, "OPENAI_API_KEY:differs")
	expectImport(t, vault, "OPENAI_API_KEY=made-up-own", api.ImportSecrets{Sandboxes: []string{"shop"}}, "OPENAI_API_KEY:stored")
	expectGiven(t, vault, "blog", "OPENAI_API_KEY=made-up-old@api.example.com")
	expectImport(t, vault, "OPENAI_API_KEY=made-up-new", api.ImportSecrets{Replace: true}, "OPENAI_API_KEY:stored")
	expectGiven(t, vault, "blog", "OPENAI_API_KEY=made-up-new@api.example.com")
	expectGiven(t, vault, "shop", "OPENAI_API_KEY=made-up-own@api.openai.com")
}

func TestGitHubIsGrantedOneByOne(t *testing.T) {
	folder := t.TempDir()
	vault := open(t, folder)
	set := func(id string, request api.SetSecret) error {
		key, err := vault.Plan(id, request)
		if err != nil {
			return err
		}
		return vault.Set(key)
	}
	succeed(t, set("github", api.SetSecret{Value: "made-up-one"}))
	expectGiven(t, vault, "shop", "")
	succeed(t, vault.Grant("github", api.GrantSecret{Grant: []string{"shop", "blog", "docs"}}))
	succeed(t, vault.Grant("github", api.GrantSecret{Revoke: []string{"docs"}}))
	succeed(t, set("github", api.SetSecret{Value: "made-up-two"}))
	succeed(t, set("work", api.SetSecret{Preset: "github", Value: "made-up-work"}))
	for name, err := range map[string]error{
		"two in one variable": vault.Grant("work", api.GrantSecret{Grant: []string{"shop"}}),
		"all but one":         vault.Grant("work", api.GrantSecret{All: new(true), Revoke: []string{"shop"}}),
		"no such key":         vault.Grant("absent", api.GrantSecret{}),
		"another's key":       set("openai", api.SetSecret{Value: "ghp_made-up"}),
	} {
		if err == nil || strings.Contains(err.Error(), "made-up") {
			t.Errorf("%s: %v", name, err)
		}
	}
	succeed(t, vault.Revoke("blog"))

	vault = open(t, folder)
	expectGiven(t, vault, "shop", "GITHUB_TOKEN=made-up-two@github.com")
	expectGiven(t, vault, "blog", "")
	expectGiven(t, vault, "docs", "")
	succeed(t, vault.Revoke("shop"))
	expectGiven(t, vault, "shop", "")
	succeed(t, vault.Grant("github", api.GrantSecret{All: new(true)}))
	expectGiven(t, vault, "docs", "GITHUB_TOKEN=made-up-two@github.com")
}
