package kubernetes

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/exec"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/kubernetes/kube"
	"paddock/backend/link"
	"paddock/backend/link/mirror"
)

const (
	// A new pod that no node has room for waits this long, unless the cluster is adding a node. Any other waits for longer.
	roomPatience, patience = 20 * time.Second, 10 * time.Minute
	// A start is looked at this often at first, and then ever more seldom.
	firstLook, slowestLook = 25 * time.Millisecond, time.Second
)

// Run implements engine.Runner. Each start is a new pod.
func (e *Engine) Run(ctx context.Context, spec engine.Spec) error {
	if running, err := e.Running(ctx, spec.Name); running || err != nil {
		return err
	}
	if spec.Nested || spec.HomeOf != "" {
		return e.Lacks()
	}
	image, err := e.resolve(spec.Image)
	if err != nil {
		return err
	}
	s := &start{Engine: e, spec: spec, image: image, began: time.Now()}
	if err = e.fence.raise(ctx); err == nil {
		err = e.removePod(ctx, spec.Name)
	}
	if err == nil {
		err = s.run(ctx)
	}
	if err != nil {
		s.abandon(ctx)
	}
	return err
}

// start is one pod's way to a guest that takes a link.
type start struct {
	*Engine
	spec  engine.Spec
	image image
	began time.Time
	pod   *corev1.Pod
	// resumes is true if the volume may hold more than the service has.
	resumes bool
	a       *attachment
}

func (s *start) run(ctx context.Context) error {
	a := &attachment{record: record{Name: s.spec.Name, Folders: s.folders()}, keep: s.spec.Keep}
	a.life, a.end = context.WithCancel(context.Background())
	s.a = a
	defer context.AfterFunc(ctx, a.end)()
	if err := s.create(ctx); err != nil {
		return err
	}
	var k keeper
	err := s.until(ctx, func() (err error) {
		k, a.seal, err = s.openKeeper(a.life, a.record, false)
		return err
	})
	if err == nil {
		err = s.fence.judge(ctx, a.seal, s.pod.Labels)
	}
	if err == nil {
		err = s.mirror(a, k, false)
	}
	if err == nil {
		err = s.until(ctx, s.unpackLayers)
	}
	if err == nil && s.spec.ToCommit {
		a.recorder, err = s.startRecorder(a, s.image, s.pod)
	}
	// Only now can anything in the pod change a file.
	if a.Pod = string(s.pod.UID); err == nil && a.keep {
		err = s.saveRecord(a.record)
	}
	if err != nil {
		return err
	}
	s.endings.Delete(a.Name)
	s.replace(a.Name, a)
	go s.follow(a)
	return nil
}

func (s *start) folders() []mirror.Folder {
	folders, _ := mirrored(s.spec)
	if last := s.attached(s.spec.Name); last != nil {
		s.resumes = true
		for i, folder := range folders {
			folders[i].PodLeads = slices.ContainsFunc(last.Folders, func(old mirror.Folder) bool { return old.Here == folder.Here })
		}
	}
	return folders
}

func (s *start) create(ctx context.Context) error {
	if s.spec.Keep {
		err := s.cluster.Create(ctx, kube.Claims, kube.Claim(metaOf(s.spec, ""), s.settings, cmp.Or(s.spec.Disk, systemDisk)))
		// A quota refuses even one that exists.
		if err != nil && !apierrors.IsAlreadyExists(err) {
			if found, _ := s.cluster.Get(ctx, kube.Claims, label(s.spec.Name), nil); !found {
				return kube.Explain("make the sandbox's volume", err)
			}
		}
	}
	s.pod = generate(s.spec, s.image.Base, s.settings, true)
	err := s.cluster.Create(ctx, kube.Pods, s.pod)
	// Pod Security's baseline forbids that right, and so do other admission rules, each with its own code.
	if apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) || apierrors.IsInvalid(err) {
		s.pod = generate(s.spec, s.image.Base, s.settings, false)
		err = s.cluster.Create(ctx, kube.Pods, s.pod)
	}
	return kube.Explain("make the sandbox's pod", err)
}

// until repeats an exec until its container takes it. A pod's status comes a second or more after that, and not at all during a hook.
func (s *start) until(ctx context.Context, attempt func() error) error {
	var explained time.Time
	for pause := firstLook; ; pause = min(max(firstLook, time.Since(s.began)/40), slowestLook) {
		if s.pod.Spec.NodeName != "" {
			err := attempt()
			early, notYet := errors.AsType[errNotYet](err)
			if !notYet {
				return err
			}
			if apierrors.IsForbidden(early.error) {
				return kube.Explain("run a program in the pod", early.error)
			}
		}
		if err := s.look(ctx); err != nil {
			return err
		}
		if time.Since(s.began) > slowestLook && time.Since(explained) > slowestLook {
			if err := s.explain(ctx); err != nil {
				return err
			}
			explained = time.Now()
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *start) look(ctx context.Context) error {
	var pod corev1.Pod
	found, err := s.cluster.Get(ctx, kube.Pods, s.pod.Name, &pod)
	if err != nil {
		return kube.Explain("describe the pod", err)
	}
	if !found || over(&pod) {
		return api.Errorf(api.CodeUnavailable, "The sandbox did not start. %s", endOf(&pod)).Then("Try again.")
	}
	s.pod = &pod
	return nil
}

// explain tells why the pod does not run yet, and fails once waiting is of no use.
func (s *start) explain(ctx context.Context) error {
	obstacle, waited := s.cluster.Hindrance(ctx, s.pod), time.Since(s.began)
	if obstacle.Final || waited > patience || obstacle.Full && !s.resumes && waited > roomPatience {
		return api.Errorf(api.CodeUnavailable, "%s", obstacle.Text).Then("%s", obstacle.Next)
	}
	if s.spec.Waiting == nil {
		return nil
	}
	return s.spec.Waiting(obstacle.Text)
}

// unpackLayers also proves that the sandbox's container runs, and so is done for an image with none too.
func (s *start) unpackLayers() error {
	layers, closeAll, err := s.openLayers(s.image)
	if err != nil {
		return err
	}
	defer closeAll()
	err = s.programs.Run(s.a.life, guestCommand(s.spec.Name, link.SnapshotCommand, link.SnapshotReceive), layers, io.Discard)
	if _, ran := errors.AsType[exec.CodeExitError](err); ran && strings.Contains(err.Error(), "paddock-guest:") {
		return api.Errorf(api.CodeUnavailable, "The image could not be unpacked in the pod: %s", kube.Quote(err.Error())).
			Then("Check that the node has room, and try again.")
	} else if err != nil && s.a.life.Err() == nil {
		return errNotYet{err}
	}
	return err
}

// abandon removes a pod that did not start.
func (s *start) abandon(ctx context.Context) {
	if s.a == nil {
		return
	}
	s.a.end()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	_ = s.removePod(ctx, s.spec.Name) // else the next start or the removal does
}
