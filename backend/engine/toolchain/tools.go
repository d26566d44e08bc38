// Package toolchain knows which toolchains a project's files call for, and the steps that install them.
// An agent can write those files, so all that is taken from them is a name from the table here and a version that fits its pattern.
package toolchain

import (
	"regexp"
	"slices"
)

// tool is a language's tools, or a package manager.
type tool struct {
	name, title string
	// aliases are its other names in mise.toml and .tool-versions.
	aliases []string
	// needs is the tool that it runs on.
	needs string
	// signs are files that call for it.
	signs []string
	// names are the versions that it takes besides numbers.
	names *regexp.Regexp
	// probe prints its version.
	probe string
	// plain installs whichever version is at hand, and pinned the one in $version. They call assets/addons/toolchain.sh.
	// With no plain, pinned does both.
	plain, pinned string
	// bootstraps is true if pinned needs plain first.
	bootstraps bool
	// then are steps that follow either.
	then []string
	// hosts are where its makers publish releases. mirrors are the variables that name another place; the steps read the first.
	hosts, mirrors []string
	// registry is the variable through which it takes npm's registry, if it ignores npm's own.
	registry string
}

var github = []string{"github.com", "api.github.com", "objects.githubusercontent.com", "release-assets.githubusercontent.com"}

// tools are in the order of their installation.
var tools = []tool{
	{
		name: "node", title: "Node", aliases: []string{"nodejs"}, signs: []string{"package.json"},
		names: regexp.MustCompile(`^(latest|lts|lts/[a-z]{1,12})$`), probe: "command -v npm >/dev/null && node --version",
		plain: "from_debian nodejs npm", pinned: "pin_node", bootstraps: true, hosts: []string{"nodejs.org"},
		mirrors: []string{"MISE_NODE_MIRROR_URL", "NODEJS_ORG_MIRROR", "NVM_NODEJS_ORG_MIRROR", "NODE_BUILD_MIRROR_URL", "FNM_NODE_DIST_MIRROR"},
	},
	{name: "npm", title: "npm", needs: "node", probe: "npm --version", pinned: "from_npm npm latest"},
	{
		name: "pnpm", title: "pnpm", needs: "node", signs: []string{"pnpm-lock.yaml", "pnpm-workspace.yaml"}, probe: "pnpm --version",
		pinned: "from_npm pnpm 10", registry: "pnpm_config_registry",
	},
	{
		name: "yarn", title: "Yarn", needs: "node", signs: []string{"yarn.lock"}, probe: "yarn --version", pinned: "pin_yarn",
		registry: "YARN_NPM_REGISTRY_SERVER",
	},
	{
		name: "bun", title: "Bun", needs: "node", signs: []string{"bun.lock", "bun.lockb"}, probe: "bun --version",
		pinned: "from_npm bun latest",
	},
	{
		name: "deno", title: "Deno", needs: "node", signs: []string{"deno.lock", "deno.json", "deno.jsonc"}, probe: "deno --version",
		pinned: "from_npm deno latest",
	},
	{
		name: "python", title: "Python", signs: []string{"pyproject.toml", "requirements.txt", "setup.py", "Pipfile"},
		probe: "python3 -I -c 'import ensurepip, pip' && python3 --version",
		plain: "from_debian python3-pip python3-venv", pinned: "pin_python", hosts: append([]string{"mise-versions.jdx.dev"}, github...),
	},
	{name: "uv", title: "uv", needs: "python", signs: []string{"uv.lock", "uv.toml"}, probe: "uv --version", pinned: "from_pip"},
	{name: "poetry", title: "Poetry", needs: "python", signs: []string{"poetry.lock"}, probe: "poetry --version", pinned: "from_pip"},
	{name: "pipenv", title: "Pipenv", needs: "python", signs: []string{"Pipfile"}, probe: "pipenv --version", pinned: "from_pip"},
	{
		name: "go", title: "Go", aliases: []string{"golang"}, signs: []string{"go.mod", "go.work"}, probe: "go env GOVERSION",
		plain: "from_debian golang-go", pinned: "pin_go", bootstraps: true, mirrors: []string{"MISE_GO_DOWNLOAD_MIRROR"},
		hosts: append([]string{"dl.google.com", "storage.googleapis.com"}, github...),
	},
	{
		name: "rust", title: "Rust", signs: []string{"Cargo.toml"}, names: regexp.MustCompile(`^(stable|(beta|nightly)(-\d{4}-\d\d-\d\d)?)$`),
		probe: "command -v cargo >/dev/null && rustc --version", plain: "from_debian cargo rustfmt rust-clippy", pinned: "pin_rust",
		then:  []string{"note_cargo_downloads", "note_cargo_downloads online"},
		hosts: []string{"static.rust-lang.org"}, mirrors: []string{"RUSTUP_DIST_SERVER"},
	},
	{
		name: "java", title: "Java", signs: []string{"pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"},
		names: regexp.MustCompile(`^(temurin|openjdk|corretto|zulu)-\d[0-9.+]{0,20}(\.LTS)?$`),
		probe: `javac -version 2>&1 | sed -nE "s/^javac (1\.)?//p"`,
		plain: "from_debian default-jdk-headless", pinned: "pin_java",
		hosts: append([]string{"mise-java.jdx.dev", "download.java.net", "corretto.aws", "cdn.azul.com"}, github...),
	},
	{
		name: "maven", title: "Maven", aliases: []string{"mvn"}, needs: "java", signs: []string{"pom.xml"}, probe: "mvn --batch-mode --version",
		plain: "from_debian maven", pinned: "pin_with_mise mvn", then: []string{"note_maven_repository"},
		hosts: append([]string{"archive.apache.org"}, github...),
	},
	{
		name: "ruby", title: "Ruby", signs: []string{"Gemfile"}, probe: "command -v bundle >/dev/null && ruby --version",
		plain: "from_debian ruby-dev bundler", pinned: "pin_with_mise ruby", hosts: github,
	},
	{name: "composer", title: "Composer", signs: []string{"composer.json"}, probe: "composer --version", plain: "from_debian composer"},
}

func find(name string) (found tool, known bool) {
	at := slices.IndexFunc(tools, func(t tool) bool { return t.name == name || slices.Contains(t.aliases, name) })
	if at < 0 {
		return found, false
	}
	return tools[at], true
}
