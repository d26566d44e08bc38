// Package image downloads base images and prepares them for an agent.
package image

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/network/relay"
	"paddock/backend/store"
)

// Manager runs the jobs that fetch and prepare images.
type Manager struct {
	Open    engine.Opener
	Loader  *launch.Loader
	Relay   *relay.Relay
	Store   *store.Store
	Changed func()

	installing sync.Map // for each place that an agent is installed in, a channel that holds the turn

	saving   sync.Mutex // lets one image be saved at a time
	fetching sync.Mutex // guards the record of fetched images
	starting sync.Mutex // lets one set-up replace another at a time
	mu       sync.Mutex // guards jobs
	jobs     []*job     // the latest set-up, and the pulls that sandboxes wait for
}

// Jobs lists the latest set-up and the downloads under way.
func (m *Manager) Jobs() []api.Job {
	jobs := []api.Job{}
	for _, j := range m.matching(func(api.Job) bool { return true }) {
		jobs = append(jobs, j.snapshot())
	}
	return jobs
}

func (m *Manager) matching(match func(api.Job) bool) []*job {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.jobs), func(j *job) bool { return !match(j.snapshot()) })
}

func (m *Manager) list(j *job) {
	m.mu.Lock()
	m.jobs = append(m.jobs, j)
	m.mu.Unlock()
	m.Changed()
}

func (m *Manager) unlist(j *job) {
	m.mu.Lock()
	m.jobs = slices.DeleteFunc(m.jobs, func(other *job) bool { return other == j })
	m.mu.Unlock()
	m.Changed()
}

// cancel stops the jobs that match, and returns them once they have cleaned up.
func (m *Manager) cancel(match func(api.Job) bool) []*job {
	jobs := m.matching(match)
	for _, j := range jobs {
		j.Stop()
	}
	return jobs
}

// Cancel stops a job, and returns once it has cleaned up.
func (m *Manager) Cancel(id string) error {
	if len(m.cancel(func(j api.Job) bool { return j.ID == id })) == 0 {
		return api.Errorf(api.CodeNotFound, "There is no job %.40q.", id).Then("It may have ended already.")
	}
	return nil
}

// Close cancels every job.
func (m *Manager) Close() { m.cancel(func(api.Job) bool { return true }) }

// Ready returns the image from which an agent's sandboxes start.
func (m *Manager) Ready(ctx context.Context, eng engine.Images, definition agent.Definition) (ref, id string, err error) {
	candidates := []string{m.Loader.ImageRef(definition.ID)}
	if len(definition.Install) == 0 {
		settings, err := m.Store.Settings()
		if err != nil {
			return "", "", err
		}
		candidates = []string{m.Loader.ImageRef(agent.Default), settings.BaseImage}
	}
	for _, ref := range candidates {
		if id, err := eng.ImageID(ctx, ref); id != "" || err != nil {
			return ref, id, err
		}
	}
	return "", "", m.notPrepared(ctx, eng)
}

// Ensure returns an image's id, first pulling it for that sandbox if it is missing. A saved image goes by its short name.
func (m *Manager) Ensure(ctx context.Context, eng engine.Images, ref, sandbox string) (string, error) {
	if err := checkRef(ref); err != nil {
		return "", err
	}
	if id, err := m.find(ctx, eng, ref); id != "" || err != nil {
		return id, err
	}
	pullCtx, cancel := context.WithCancel(ctx)
	j := newJob(sandbox, []string{"Download " + ref}, cancel, m.Changed)
	m.list(j)
	defer m.unlist(j)
	j.Advance()
	err := m.fetch(pullCtx, eng, ref, func() error { return pull(pullCtx, eng, ref, j) })
	j.Finish(pullCtx, err)
	if err != nil {
		return "", err
	}
	return eng.ImageID(ctx, ref)
}

func checkRef(ref string) error {
	if ref == "" || len(ref) > 512 || strings.ContainsFunc(ref, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }) {
		return api.Errorf(api.CodeInvalid, "%.80q is not an image's name.", ref).Then("Write one like %s.", store.DefaultBaseImage)
	}
	return nil
}

func pull(ctx context.Context, eng engine.Images, ref string, j *job) error {
	download := &meter{ref: ref, began: time.Now()}
	j.Update(func() { j.download = download })
	defer j.Update(func() { download.over = true })
	// Silence and a stall are news too.
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for tick := time.Tick(silence / 4); ctx.Err() == nil; <-tick {
			j.Update(func() {})
		}
	}()
	if err := eng.Pull(ctx, ref, func(news engine.Progress) { j.Update(func() { download.add(news, time.Now()) }) }); err != nil {
		return err
	}
	id, err := eng.ImageID(ctx, ref)
	if err == nil && id == "" {
		err = api.Errorf(api.CodeUnavailable, "The download of %s ended before it was whole.", ref).Then("Try again.")
	}
	return err
}
