package sandbox

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/store"
	"paddock/backend/text/quantity"
)

const maxEnv = 128 << 10

// Stage is a moment in the making of a Change.
type Stage int

// The stages, in their order.
const (
	// Trial is for what can still fail and ends no program: nothing is stored yet, and the sandbox runs on.
	Trial Stage = iota
	// BeforeStore comes after the stop of a sandbox that restarts.
	BeforeStore
	// NotStored takes back the two before it, if the change goes no further.
	NotStored
	// Stored comes before the start of a sandbox that restarts.
	Stored
	// Applied is for a sandbox that does not restart, whether it runs or not.
	Applied
	// Finished runs beside the Supervisor, so that the caller can wait for a result.
	Finished
)

// ErrTakesRestart says that what was to be done to a container as it is cannot be. A step of a Change that returns it has the change
// planned anew with MustRestart, and a start that fails with it is tried once more.
var ErrTakesRestart = errors.New("that takes a restart")

// Change is a change of settings, as the features have planned it.
type Change struct {
	api.ChangeSandbox
	// Before is the sandbox as it was checked, and Wanted is its record with the edits so far.
	Before Status
	Wanted store.Sandbox
	// NewContainer is true if it takes one: now if the sandbox runs, and else at its next start.
	NewContainer bool
	// MustRestart is true once the change has failed with ErrTakesRestart.
	MustRestart bool
	// RestartWarning replaces the usual words on a restart, and Warnings are what else the person must agree to.
	RestartWarning string
	Warnings       []string

	edits  []func(*store.Sandbox)
	steps  map[Stage][]func(context.Context) error
	stored bool
}

// Edit adds to what is stored. It must set only what the change names, since a restart rewrites other fields first.
func (c *Change) Edit(edit func(*store.Sandbox)) {
	edit(&c.Wanted)
	c.edits = append(c.edits, edit)
}

// At adds a step to a stage.
func (c *Change) At(stage Stage, step func(context.Context) error) {
	c.steps[stage] = append(c.steps[stage], step)
}

// Restarts reports whether the programs in the sandbox end.
func (c *Change) Restarts() bool { return c.NewContainer && c.Before.Link != nil }

// run stops at the first step that fails while that can still keep the change from being stored.
func (c *Change) run(ctx context.Context, stage Stage) (err error) {
	for _, step := range c.steps[stage] {
		failure := step(ctx)
		if failure != nil && stage < NotStored {
			return failure
		}
		err = cmp.Or(err, failure)
	}
	return err
}

// Change alters a sandbox's settings. They are checked whole, stored whole, and then applied: a refused change leaves all as it was.
func (s *Sandbox) Change(ctx context.Context, request api.ChangeSandbox) (api.Sandbox, error) {
	c := &Change{}
	described, err := s.Do(func(v *Supervisor) error {
		try := func(mustRestart bool) error {
			*c = Change{ChangeSandbox: request, MustRestart: mustRestart, steps: map[Stage][]func(context.Context) error{}}
			if err := v.plan(ctx, c); err != nil {
				return err
			}
			return v.makeChange(ctx, c)
		}
		if err := try(false); !errors.Is(err, ErrTakesRestart) || c.stored {
			return err
		}
		return try(true)
	})
	switch {
	case err != nil && c.stored:
		failure := *api.AsError(err)
		failure.Message = "The change is stored, but is not yet in effect. " + failure.Message
		return described, &failure
	case err != nil:
		return described, err
	}
	err = c.run(ctx, Finished)
	return s.Describe(), err
}

// plan says what is wrong with a change, or what the person must agree to first.
func (v *Supervisor) plan(ctx context.Context, c *Change) error {
	if c.Shares != nil || c.Image != nil || c.Containers != nil {
		if err := v.Ascertain(); err != nil {
			return err
		}
	}
	c.Before = v.Status()
	c.Wanted = c.Before.Record
	env := map[string]string{}
	maps.Copy(env, c.Wanted.Env)
	maps.Copy(env, c.Env)
	_, badLifetime := amendLifetime(c.Wanted.Lifetime, c.ChangeLifetime)
	badRules := v.Manager.Approvals.CheckNew(api.RulesFrom(v.Name, c.Allow, c.Deny))
	if err := cmp.Or(CheckEnv(env), badLifetime, badRules); err != nil {
		return err
	}
	c.Edit(func(r *store.Sandbox) {
		r.Approval, r.Env = cmp.Or(c.Approval, r.Approval), env
		r.Lifetime, _ = amendLifetime(r.Lifetime, c.ChangeLifetime) // checked above
	})
	if err := v.each(func(feature Feature) error { return feature.Plan(ctx, c) }); err != nil {
		return err
	}
	if c.NewContainer && c.Before.Pause != nil {
		return c.Before.Pause.Reason
	}
	if c.RestartWarning == "" && c.Restarts() {
		c.RestartWarning = v.RestartWarning()
	}
	if warning := strings.TrimSpace(strings.Join(slices.Insert(c.Warnings, 0, c.RestartWarning), " ")); warning != "" && !c.Confirmed {
		return Unconfirmed(warning)
	}
	return nil
}

// RestartWarning says what a restart ends, and what it keeps.
func (s *Sandbox) RestartWarning() string {
	warning := "This restarts " + s.Name + ", so the programs that run in it end."
	if s.Can().Contain {
		warning += " Its packages, home and history are kept."
	}
	if definition, _ := agent.Find(s.Record().Agent); definition.Resume != nil {
		warning += " " + definition.Title + " resumes its conversation."
	}
	return warning
}

// Unconfirmed is the refusal that asks the person to agree to a warning.
func Unconfirmed(warning string) error {
	return api.Errorf(api.CodeUnconfirmed, "%s", warning).Then("Confirm it to go on.")
}

func (v *Supervisor) makeChange(ctx context.Context, c *Change) error {
	defer v.Awake.Hold()()
	defer func() {
		if !c.stored {
			_ = c.run(v.Context(), NotStored) // the reason why says more
		}
	}()
	if err := c.run(ctx, Trial); err != nil {
		return err
	}
	if c.Restarts() {
		return v.Restart(func() error { return v.storeChange(c) })
	}
	if err := v.storeChange(c); err != nil {
		return err
	}
	v.MarkStale()
	unapplied := v.applySettings()
	failure := c.run(ctx, Applied) // all the same, since the change is stored
	return cmp.Or(unapplied, failure)
}

// storeChange writes the record and the rules in one transaction. No command is decided with half of them.
func (v *Supervisor) storeChange(c *Change) error {
	ctx, cancel := context.WithTimeout(v.Context(), engineTimeout)
	defer cancel()
	if err := c.run(ctx, BeforeStore); err != nil {
		return err
	}
	rules := api.RulesFrom(v.Name, c.Allow, c.Deny)
	err := v.Manager.Approvals.AddRulesWith(rules, func() error {
		err := v.save(func(r *store.Sandbox) {
			for _, edit := range c.edits {
				edit(r)
			}
		}, rules)
		c.stored = err == nil
		return err
	})
	if !c.stored {
		return err
	}
	failure := c.run(ctx, Stored)
	return cmp.Or(err, failure)
}

// CheckEnv says what is wrong with variables that are meant for a process.
func CheckEnv(env map[string]string) error {
	size := 0
	for name, value := range env {
		if name == "" || strings.ContainsAny(name, "= \t\r\n\x00") || strings.Contains(value, "\x00") {
			return api.Errorf(api.CodeInvalid, "%.80q cannot be set as a variable.", name).
				Then("Write it as NAME=VALUE, with no space in the name.")
		}
		size += len(name) + len(value)
	}
	if size > maxEnv {
		return api.Errorf(api.CodeTooLarge, "Variables can hold %s in all.", quantity.Size(maxEnv)).Then("Put long values in a file.")
	}
	return nil
}
