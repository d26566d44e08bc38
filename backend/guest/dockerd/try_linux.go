package dockerd

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"paddock/backend/link"
)

const (
	// trialName names the image, the network and the server of a trial.
	trialName = "paddock-trial"
	// passedFile says on which run of which kernel all parts last worked.
	passedFile = dataDir + "-tried"
	trialPort  = "7"
	greeting   = "paddock\n"
	timeout    = 2 * time.Minute
)

// try prints a []link.Trial. It runs as the agent.
func try(out io.Writer) error {
	trials := []link.Trial{{Part: link.PartEngine}}
	version, err := docker(nil, "version", "--format", "{{.Server.Version}}")
	if err != nil {
		trials[0].Failure = cmp.Or(lastLogLines(), err.Error())
		return json.NewEncoder(out).Encode(trials)
	}
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	mark := string(boot) + version
	var failures map[string]error
	if passed, _ := os.ReadFile(passedFile); string(passed) != mark {
		failures = tryParts()
	}
	for _, part := range []string{link.PartBuild, link.PartRun, link.PartPorts, link.PartNames, link.PartRelay, link.PartCompose} {
		trial := link.Trial{Part: part}
		if err := failures[part]; err != nil {
			trial.Failure, mark = err.Error(), ""
		}
		trials = append(trials, trial)
	}
	_ = os.WriteFile(passedFile, []byte(mark), 0o644) // else it tries again next time
	return json.NewEncoder(out).Encode(trials)
}

func tryParts() map[string]error {
	clearTrial() // of one that was cut off
	defer clearTrial()
	var build, compose error
	var beside sync.WaitGroup
	beside.Go(func() {
		_, compose = docker(nil, "compose", "version")
		recipe := fmt.Sprintf("FROM scratch\nRUN [%q, %q, \"call\"]\n", givenGuest, link.DockerCommand)
		_, build = docker(strings.NewReader(recipe), "build", "--quiet", "--no-cache", "--force-rm", "--tag", trialName+":built", "-")
	})
	failures := tryContainers()
	beside.Wait()
	failures[link.PartBuild], failures[link.PartCompose] = build, cmp.Or(compose, failures[link.PartNames])
	return failures
}

func tryContainers() map[string]error {
	const emptyArchive = 1024 // zeros
	run := func(options []string, command ...string) error {
		args := slices.Concat([]string{"run", "--pull=never"}, options, []string{trialName, givenGuest, link.DockerCommand}, command)
		_, err := docker(nil, args...)
		return err
	}
	_, noImage := docker(bytes.NewReader(make([]byte, emptyArchive)), "import", "-", trialName)
	_, noNetwork := docker(nil, "network", "create", trialName)
	err := cmp.Or(noImage, noNetwork)
	if err == nil {
		err = run([]string{"--detach", "--name", trialName, "--network", trialName, "--publish", "127.0.0.1::" + trialPort}, "serve")
	}
	if err != nil {
		alone := run([]string{"--rm", "--network", "none"}, "call")
		return map[string]error{link.PartRun: alone, link.PartPorts: err, link.PartNames: err, link.PartRelay: err}
	}
	published, err := docker(nil, "port", trialName, trialPort)
	if err == nil {
		err = call([]string{published})
	}
	failures := map[string]error{link.PartPorts: err}
	// The way to the sandbox is the way to the relay, but for its last step. So a trial asks for no host.
	_, port, _ := net.SplitHostPort(published)
	client := []string{"--rm", "--network", trialName}
	byName, outward := net.JoinHostPort(trialName, trialPort), net.JoinHostPort(link.DockerHostName, port)
	if run(client, "call", byName, outward) != nil {
		failures[link.PartNames], failures[link.PartRelay] = withCause(run(client, "call", byName)), withCause(run(client, "call", outward))
	}
	return failures
}

// withCause prefers what the launcher has found wrong to its symptom.
func withCause(symptom error) error {
	log, _ := os.ReadFile(link.DockerLog)
	if _, rest, found := strings.Cut(string(log), noRedirect); found && symptom != nil {
		cause, _, _ := strings.Cut(rest, "\n")
		return errors.New(noRedirect + cause)
	}
	return symptom
}

func clearTrial() {
	// Each fails if there is no such thing.
	_, _ = docker(nil, "rm", "--force", trialName)
	_, _ = docker(nil, "network", "rm", trialName)
	_, _ = docker(nil, "rmi", "--force", trialName, trialName+":built")
}

func docker(input io.Reader, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	program, err := installed("docker")
	if err != nil {
		return "", err
	}
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = "/", []string{"PATH=" + systemPath, "HOME=" + link.HomeDir, "DOCKER_HOST=unix://" + dockerSocket}
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = input, &said, time.Second
	printed, err := cmd.Output()
	if ctx.Err() != nil {
		return "", errors.New("docker " + args[0] + " gave no answer in " + strconv.Itoa(int(timeout.Minutes())) + " minutes")
	} else if err != nil {
		return "", errors.New(cmp.Or(lastLines(said.String(), 3), err.Error()))
	}
	return strings.TrimSpace(string(printed)), nil
}

func lastLogLines() string {
	log, _ := os.ReadFile(link.DockerLog)
	return strings.ReplaceAll(lastLines(string(log), 2), "paddock-guest: ", "")
}

func lastLines(text string, count int) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	return strings.Join(lines[max(0, len(lines)-count):], " · ")
}

// serve is a trial's server.
func serve() error {
	listener, err := net.Listen("tcp", ":"+trialPort)
	if err != nil {
		return err
	}
	link.Accept(listener, func(conn net.Conn) {
		_, _ = io.WriteString(conn, greeting)
		conn.Close()
	})
	return nil
}

// call is a trial's client. It gives a server some time to start.
func call(addresses []string) error {
	for _, address := range addresses {
		err := greet(address)
		for deadline := time.Now().Add(10 * time.Second); err != nil && time.Now().Before(deadline); err = greet(address) {
			time.Sleep(50 * time.Millisecond)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func greet(address string) error {
	conn, err := net.DialTimeout("tcp", address, 10*time.Second)
	if err != nil {
		return err
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(10 * time.Second))
	if heard, err := io.ReadAll(io.LimitReader(conn, int64(len(greeting)))); string(heard) != greeting {
		return cmp.Or(err, errors.New("nothing answers at "+address))
	}
	return nil
}
