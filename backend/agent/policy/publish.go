package policy

import (
	"path"
	"slices"
	"strings"

	"paddock/backend/text/lazyregexp"
)

// This file knows the calls whose effect lies outside the sandbox, where no checkpoint reaches.

var (
	// Tools and scripts of every language name these steps alike: cargo publish, mvn deploy, npm run release, ./deploy.sh.
	publishingVerbs = setOf("deploy deprecate destroy publish push release unpublish upload yank")
	// After one of these come the names of tests, packages or files. In a name such as build:release, it is the real verb.
	localVerbs = setOf("add bench build check ci fmt format get i install lint list remove spec test tests vet")
	// These take several goals, of which any may publish.
	goalRunners  = setOf("gmake gradle gradlew just make mvn mvnw rake sbt task")
	interpreters = setOf("bash dash node perl python python3 ruby sh ts-node tsx zsh")
	// The operands of these are files or text, whatever they read like.
	fileTools = setOf(`[ ag awk black cat cd chmod cmake cp ctest diff du echo eslint fd file find git go grep head jest jq ln ls mkdir mocha
		mv mypy prettier printf pushd pytest rg rm rmdir ruff sed stat tail tar test touch tree vitest wc which`)

	// All that these do happens on another computer, so only reading is an everyday use.
	remoteClients = setOf(`ansible ansible-playbook aws az cdk doctl firebase fly flyctl gcloud gh glab goreleaser gsutil helm heroku
		kubectl netlify pulumi rclone scp sftp ssh terraform tofu vercel`)
	readingVerbs  = setOf("checks describe diff fmt get help lint list logs ls plan search show status synth template validate version view")
	gitSenders    = setOf("imap-send push send-email send-pack")
	gitForwarders = setOf("lfs p4 subtree svn")

	nameParts = lazyregexp.New(`[A-Z]?[a-z]+|[A-Z]+`)
	ownServer = lazyregexp.New(`^(?:https?://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])(?:$|[:/])`)
)

func (c *call) publishes() bool {
	program, args := c.words[0].program(), arguments(c.words[1:])
	switch {
	case program == "git":
		subcommand, rest := c.gitSubcommand()
		return gitSenders[subcommand] || strings.Contains(subcommand, hole) ||
			gitForwarders[subcommand] && rest.startsWith(1, setOf("dcommit push submit"))
	case program == "gh" && args.startsWith(1, setOf("api")):
		return args.has("-f -F --field --raw-field --input") || args.changesMethod("-X --method")
	case remoteClients[program]:
		return !args.startsWith(3, readingVerbs)
	case program == "curl":
		return args.leaves() && (args.changesMethod("-X --request") ||
			args.has("-d -F -T --data --data-binary --data-raw --data-urlencode --form --json --upload-file"))
	case program == "wget":
		return args.leaves() && (args.changesMethod("--method") || args.has("--post-data --post-file"))
	case program == "rsync":
		return slices.ContainsFunc(args.operands(), func(w word) bool { return strings.Contains(w.text, ":") })
	case fileTools[program] || wrappers[program] != (wrapper{}): // what a wrapper runs is a call of its own
		return false
	}
	return namesPublishing(path.Base(c.words[0].text)) || args.has("--push --publish") || args.askToPublish(program)
}

// askToPublish looks for the verb among the subcommands, the goals or the script's name.
func (args arguments) askToPublish(program string) bool {
	const deepest = 3 // as in dotnet nuget push, or pnpm --filter app run deploy
	seen := 0
	for i, arg := range args {
		isValue := i > 0 && args[i-1].isOption()
		switch {
		case arg.text == "--":
			return false
		case arg.isOption():
			continue
		case interpreters[program] && seen == 0:
			arg.text = path.Base(arg.text)
		case strings.ContainsAny(arg.text, "/.="):
			arg.text = ""
		}
		if namesPublishing(arg.text) {
			return true
		}
		if !isValue {
			seen++
		}
		if !goalRunners[program] && (seen == deepest || localVerbs[arg.text] || isValue && fileTools[arg.text]) {
			return false
		}
	}
	return false
}

// namesPublishing finds the verb in a name such as deploy:prod, publishToMavenCentral or semantic-release.
func namesPublishing(name string) bool {
	if strings.ContainsAny(name, " \n") {
		return false // a sentence, or code
	}
	parts := nameParts().FindAllString(name, -1)
	at := slices.IndexFunc(parts, func(part string) bool { return publishingVerbs[strings.ToLower(part)] })
	return at >= 0 && !slices.ContainsFunc(parts[:at], func(part string) bool { return localVerbs[part] || part == "assemble" })
}

func (args arguments) changesMethod(options string) bool {
	method, found := args.find(options)
	return found && !strings.EqualFold(method, "GET") && !strings.EqualFold(method, "HEAD")
}

// leaves is false for a request that goes only to a server inside the sandbox.
func (args arguments) leaves() bool {
	own := func(w word) bool { return ownServer.MatchString(w.text) }
	return !slices.ContainsFunc(args, own) ||
		slices.ContainsFunc(args, func(w word) bool { return strings.HasPrefix(w.text, "http") && !own(w) })
}

func (c *call) gitSubcommand() (name string, rest arguments) {
	starts := subcommandStarts(c.words)
	if len(starts) == 0 {
		return "", nil
	}
	return c.words[starts[0].index].text, c.words[starts[0].index+1:]
}
