// Package mask keeps from a sandbox what it must not see in its folders: files that hold keys, files that the
// person hides, and the computer's dependency folders. It runs on the computer; a mounter does the mounting.
package mask

import (
	"path"
	"slices"
	"strings"

	"paddock/backend/text/lazyregexp"
)

// format says how a file is searched for secrets.
type format int

const (
	ordinary   format = iota
	dotenv            // any value that looks random is a secret
	settings          // INI, TOML, YAML or JSON, in which a secret has a telling name
	toolConfig        // a common name, which counts only with the content of git, Docker or Kubernetes
	logins            // .netrc and .pgpass
	privateKey        // or else a certificate, which is public
	keyStore          // cannot be looked into
)

var exactNames = map[string]format{
	".envrc": dotenv, ".flaskenv": dotenv,
	".npmrc": settings, ".yarnrc": settings, ".yarnrc.yml": settings, ".pypirc": settings, ".s3cfg": settings, ".my.cnf": settings,
	".git-credentials": settings, ".mcp.json": settings, ".terraformrc": settings, ".sentryclirc": settings, ".dockercfg": settings,
	"auth.json": settings, "kubeconfig": settings, "credentials": settings, ".secrets": dotenv,
	"config": toolConfig, "config.worktree": toolConfig, "config.json": toolConfig, ".gitconfig": toolConfig,
	".netrc": logins, "_netrc": logins, ".pgpass": logins,
	"debug.keystore": ordinary, "truststore.jks": ordinary, "truststore.p12": ordinary,
}

var (
	templateWords = []string{"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults", "schema"}
	// The last form is what Google Cloud calls a service account's key.
	credentialsName = lazyregexp.New(`(^|[._-])(credentials?|secrets?|service[_-]?account(_?key)?|adminsdk)([._-]|$)|-[0-9a-f]{12}\.json$`)
)

// MayHoldKeys reports whether a file of that name is worth reading. It goes by the name alone, and is cheap.
func MayHoldKeys(name string) bool { return formatOf(name) != ordinary }

// formatOf cannot go by the folder's name, which the agent can change.
func formatOf(name string) format {
	name = strings.ToLower(strings.Trim(name, "#~")) // an editor's backup
	found, exact := exactNames[name]
	switch ending := path.Ext(name); {
	case exact:
		return found
	case ending == ".env", hasStem(name, ".env"), hasStem(name, ".dev.vars"):
		found = dotenv
	case ending == ".pem", ending == ".key", ending == ".p8", ending == ".ppk",
		ending != ".pub" && (hasStem(name, "id_rsa") || hasStem(name, "id_dsa") || hasStem(name, "id_ecdsa") || hasStem(name, "id_ed25519")):
		found = privateKey
	case ending == ".p12", ending == ".pfx", ending == ".jks", ending == ".keystore":
		found = keyStore
	case ending == ".tfvars", ending == ".kubeconfig",
		slices.Contains([]string{".json", ".yaml", ".yml", ".toml", ".ini", ".properties"}, ending) && credentialsName().MatchString(name):
		found = settings
	default:
		return ordinary
	}
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		// example.com.key is a real key.
		if slices.Contains(templateWords, word) && found != privateKey && found != keyStore {
			return ordinary
		}
	}
	return found
}

func isSeparator(r rune) bool { return r == '.' || r == '-' || r == '_' }

func hasStem(name, stem string) bool {
	rest, found := strings.CutPrefix(name, stem)
	return found && (rest == "" || isSeparator(rune(rest[0])))
}
