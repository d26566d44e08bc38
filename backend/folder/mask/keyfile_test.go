//go:build unix

package mask

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/network/secret"
)

const (
	random    = "q7Zk2Lm9Xw4Rt8Vb3Nc6Hd1Fs5Gj0Pa"
	issued    = "sk_live_" + "madeup0000000000000000"
	openAIKey = "sk-proj-" + "madeup0000000000000000"
)

var (
	placeholder = regexp.MustCompile(`paddock-placeholder-\w+-end`)
	marked      = regexp.MustCompile(`(?s)«.*?»`)
)

// Each secret is written «so».
func TestStandInsHaveAllButTheSecrets(t *testing.T) {
	for _, file := range [][2]string{
		{".env", "PORT=3000\nexport STRIPE_KEY = «" + issued + "» # live\nDEBUG=true\n"},
		{".env", "DATABASE_URL=postgres://app:hunter22@localhost:5432/app\nREDIS_URL=redis://:pw12345@redis:6379\nDB_PASSWORD=postgres"},
		{".env.production", "DATABASE_URL=\"postgres://app:«p@ss%2F1»@db.example.com/app?sslmode=require\"\r\nDB_PASS='«two words»'\r\n"},
		{
			".env.local",
			"# OLD_TOKEN=«abc-def»\n# it's «" + issued + "»\nJWT_SECRET=«s3cret»\n# note: don't\nnot an assignment «" + random + "»\n",
		},
		{
			"prod.env",
			"CERT=\"«-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----»\"\nNEXT=1\nBLOB=«" + random + "/a+/" + random + "==»",
		},
		{".env", "SLACK=https://hooks.slack.com/services/T01/B02/«" + random + "»\nAPI=https://api.example.com/v1?api_key=«k1k2»&page=2"},
		{".env", "AZURE=Endpoint=sb://x.example.com/;SharedAccessKey=«abc123»\nMYSQL_ROOT_PASSWORD=«123456789»\napiKey=«abcdef»"},
		{".env", "API_TOKEN=«tok-12345678»\nHEADER=Bearer «tok-12345678»\nOPEN_SECRET=«\"never closed»\nPORT=1"},
		{".env", "NEXT_PUBLIC_MAPS_KEY=" + random + "\nTOKEN_TTL=3600\nAUTH_URL=https://id.example.com\n" +
			"KEY_FILE=certs/dev.key\nAPI_KEY=\nSECRET=${OTHER}\n" +
			"OPENAI_API_KEY=your-key-here\nMODEL=claude-sonnet-4-5-20250929\nCLIENT_ID=" + random + "\nAUTHOR=someone\nKEYCLOAK_REALM=shop"},
		{".npmrc", "registry=https://npm.example.com/\n//npm.example.com/:_authToken=«made-up-token»\n_auth=«dXNlcjpwdw==»\nalways-auth=true"},
		{".npmrc", "save-exact=true\n//registry.npmjs.org/:_authToken=${NPM_TOKEN}"},
		{"config", "[core]\n\tbare = false\n[remote \"origin\"]\n\turl = https://me:«made-up»@localhost:8443/a.git\n" +
			"\tpushurl = https://«" + random +
			"»@example.com/a.git\n[http]\n\textraheader = AUTHORIZATION: basic «bWU6cHc=»\n[user]\n\tsigningkey = ABCDEF123456"},
		{
			"config",
			"[core]\n[remote \"origin\"]\n\turl = git@example.com:a/b.git\n\tpushurl = https://me@example.com/a.git\n" +
				"[branch \"fix-token\"]\n\tremote = origin",
		},
		{"config", "token: just-some-program"},
		{"config", "kind: Config\nusers:\n- user:\n    client-key-data: «QUJD»\n    token: «abc.def»"},
		{"config.json", `{"auths": {"example.com": {"auth": "«bWU6cHc=»"}}}`},
		{"credentials", "[default]\naws_secret_access_key = «abc/def»\nregion = eu-west-1"},
		{
			"shop-0123456789ab.json",
			`{"type": "service_account", "private_key": "«-----BEGIN PRIVATE KEY-----\nAA\n-----END PRIVATE KEY-----\n»", ` +
				`"token_uri": "https://a.example"}`,
		},
		{".netrc", "machine example.com login me password «made-up»"},
		{".pgpass", "db.example.com:5432:*:app:«made-up»"},
		{"terraform.tfvars", "region = \"eu\"\ndb_password = \"«made-up»\""},
		{".env.example", "STRIPE_KEY=" + issued}, {"secrets.sample.yml", "token: abcdef"}, {"main.go", "TOKEN=" + issued},
		{"cert.pem", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----"},
		{"id_rsa.pub", "ssh-rsa " + random}, {"talk.key", "PK\x03\x04\x00"},
	} {
		parsed := Parse("/shop/"+file[0], file[0], []byte(strings.NewReplacer("«", "", "»", "").Replace(file[1])))
		equal(t, file[0]+" holds keys", parsed.HoldsKeys(), strings.Contains(file[1], "«"))
		equal(t, file[0], placeholder.ReplaceAllString(string(parsed.StandIn()), "•"), marked.ReplaceAllString(file[1], "•"))
		equal(t, "the stand-in of "+file[0]+" holds keys", Parse("/shop/"+file[0], file[0], parsed.StandIn()).HoldsKeys(), false)
	}
}

func TestSomeFilesAreSecretThroughout(t *testing.T) {
	for name, content := range map[string]string{
		"id_ed25519": "-----BEGIN OPENSSH PRIVATE KEY-----", "example.com.pem": "-----BEGIN CERTIFICATE-----\n-----BEGIN RSA PRIVATE KEY-----",
		"master.key": strings.Repeat("0a", 16), "app.p12": "\x30\x82", ".env.swp": "b0VIM\x00", ".env": strings.Repeat("A=1\n", maxFile/4+1),
	} {
		if file := Parse("/shop/"+name, name, []byte(content)); !file.HoldsKeys() || file.HasStandIn() {
			t.Errorf("%s can be seen", name)
		}
	}
}

func TestUTF16IsRead(t *testing.T) {
	content := []byte{0xff, 0xfe}
	for _, letter := range []byte("TOKEN=made-up") {
		content = append(content, letter, 0)
	}
	equal(t, "stand-in", string(Parse("/.env", ".env", content).RemoteStandIn()), "TOKEN="+secret.Placeholder("TOKEN"))
}

func TestPlaceholdersWorkAtTheirKeysHostsAlone(t *testing.T) {
	vault, err := secret.Open(t.TempDir())
	check(t, err)
	for sandbox, value := range map[string]string{"box": "stored-for-box", "other": "sk-proj-stored-for-other"} {
		check(t, vault.Set(secret.Secret{
			Secret: api.Secret{ID: sandbox, Env: "PAY", Hosts: []string{"pay.example.com"}, Sandboxes: []string{sandbox}}, Value: value,
		}))
	}
	for content, want := range map[string]string{
		"ANY_TOKEN=stored-for-box\nOPENAI_API_KEY=sk-proj-stored-for-other\nDB_PASSWORD=unknown-one": "stored-for-box [pay.example.com];",
		"LLM=" + openAIKey + "\n# GITHUB_TOKEN=commented-out":                                        openAIKey + " [api.openai.com];",
		"OPENAI_API_KEY=" + openAIKey + "\nOPENAI_BASE_URL=https://gateway.example.com":              "",
		"[core]\n\turl = https://me:made%2Fup-one@Git.example.com:8443/a.git":                        "made/up-one [git.example.com:8443];",
	} {
		name := map[bool]string{true: "config", false: ".env"}[content[0] == '[']
		file, keys, got := Parse("/shop/"+name, name, []byte(content)), OpenKeys(t.TempDir()+"/memory", nil, nil), ""
		keys.SetCopied([]*File{file})
		for _, key := range keys.RelayKeys(vault, "box") {
			got += fmt.Sprint(key.Value, " ", key.Hosts, ";")
			equal(t, "the stand-in has "+key.Env, strings.Contains(string(file.StandIn()), secret.Placeholder(key.Env)), true)
		}
		equal(t, content, got, want)
	}
}

func FuzzAnIssuedKeyIsInNoStandIn(f *testing.F) {
	for _, seed := range []string{"A='", "{\"a\": \"", "# x=\"\n", "a://b:c@d?key=", "TOKEN=\"a\\"} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, before, after string) {
		file := Parse("/.npmrc", ".npmrc", []byte("x=1\n"+before+"\nANY="+issued+"\n"+after))
		if file.HoldsKeys() && file.HasStandIn() && strings.Contains(string(file.StandIn()), issued) {
			t.Errorf("the stand-in is %q", file.StandIn())
		}
	})
}

func TestInspect(t *testing.T) {
	home := prepared(t, `put shop/.env shop/.env.example shop/api/.env shop/api/.env.local shop/node_modules/b/.env; ln -s shop link`)
	t.Setenv("HOME", home)
	facts := Inspect(t.Context(), "~/link", nil)
	equal(t, "facts", listed(home, slices.Concat([]string{facts.Path}, facts.KeyFiles, facts.Secrets, facts.Private)),
		"shop shop/.env shop/api/.env shop/api/.env.local .env .env.local shop/node_modules")
	if facts := Inspect(t.Context(), "~", nil); facts.Refusal == nil || len(facts.Secrets) > 0 {
		t.Errorf("the home folder: %+v", facts)
	}
}
