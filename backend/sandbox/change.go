package sandbox

import (
	"cmp"
	"context"
	"maps"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/undo"
	"paddock/backend/store"
)

// changePlan is a change that has passed every check. Making one stores nothing and leaves the sandbox alone.
type changePlan struct {
	api.ChangeSandbox
	// before is the sandbox as it was checked, and wanted is its record with the edits made.
	before status
	wanted store.Sandbox
	// edits set only what the change names, since a restart rewrites other fields before they are stored.
	edits  []func(*store.Sandbox)
	rules  []api.Rule
	shares sharesPlan
	// newImage is true if the container's files are replaced, and newContainer if it is made anew for any reason.
	newImage, newContainer bool
	// addOns are to be installed in the running container.
	addOns []string
	stored bool
}

func (p *changePlan) edit(change func(*store.Sandbox)) {
	change(&p.wanted)
	p.edits = append(p.edits, change)
}

func (p *changePlan) restarts() bool { return p.newContainer && p.before.session != nil }

// installsFirst is false if the installation may need the network or the variables that the change brings.
func (p *changePlan) installsFirst() bool {
	return netMode(p.wanted) == netMode(p.before.record) && maps.Equal(p.wanted.Env, p.before.record.Env) || netMode(p.wanted) == api.NetNone
}

// Change alters a sandbox's settings. They are checked whole, stored whole, and then applied: a refused change leaves all as it was.
func (m *Manager) Change(ctx context.Context, name string, change api.ChangeSandbox) (api.Sandbox, error) {
	var changed *box
	described, err := m.act(name, func(b *box) error {
		changed = b
		plan, err := m.planChange(ctx, b, change)
		if err != nil {
			return err
		}
		if err = m.makeChange(ctx, b, plan); err != nil && plan.stored {
			failure := *api.AsError(err)
			failure.Message = "The change is stored, but is not yet in effect. " + failure.Message
			return &failure
		}
		return err
	})
	if err != nil || change.Containers == nil {
		return described, err
	}
	m.awaitContainers(ctx, changed)
	return m.describe(changed), nil
}

// planChange says what is wrong with a change, or what the person must agree to first. The caller holds b.busy.
func (m *Manager) planChange(ctx context.Context, b *box, change api.ChangeSandbox) (*changePlan, error) {
	if change.Shares != nil || change.Image != nil || change.Containers != nil {
		if err := m.ascertain(b); err != nil {
			return nil, err
		}
	}
	s := m.read(b)
	p := &changePlan{ChangeSandbox: change, before: s, wanted: s.record, rules: api.RulesFrom(s.record.Name, change.Allow, change.Deny)}
	// The image comes last: it depends on the add-ons, and may have to be pulled.
	for _, plan := range []func(context.Context, *changePlan) error{
		m.planSettings, m.planCaps, m.planBrowser, planContainers, m.planShares, m.planImage,
	} {
		if err := plan(ctx, p); err != nil {
			return nil, err
		}
	}
	if p.newContainer && s.paused() {
		return nil, errPaused(s)
	}
	if warning := p.warning(); warning != nil && !change.Confirmed {
		return nil, warning
	}
	return p, m.checkArrived(p.shares.next, without(p.shares.next.Folders, s.record.Folders))
}

// planSettings covers all that takes no engine to check.
func (m *Manager) planSettings(_ context.Context, p *changePlan) error {
	env := map[string]string{}
	maps.Copy(env, p.wanted.Env)
	maps.Copy(env, p.Env)
	_, badLifetime := amendLifetime(p.wanted.Lifetime, p.ChangeLifetime)
	if err := cmp.Or(checkEnv(env), badLifetime, checkNetworkChange(p.wanted, p.ChangeSandbox), m.parts.Desk.CheckNew(p.rules)); err != nil {
		return err
	}
	p.edit(func(r *store.Sandbox) {
		r.Approval, r.Env = cmp.Or(p.Approval, r.Approval), env
		r.Net, r.SSHAgent = cmp.Or(p.Net, r.Net), *cmp.Or(p.SSHAgent, &r.SSHAgent)
		r.Unprotected = *cmp.Or(p.Unprotected, &r.Unprotected)
		r.Lifetime, _ = amendLifetime(r.Lifetime, p.ChangeLifetime) // checked above
	})
	return planSetupChange(p)
}

func (p *changePlan) warning() error {
	dropsCopy := len(p.shares.obsolete) > 0
	if !p.newImage {
		return warningFor(p.before.record, p.restarts(), dropsCopy)
	}
	warning := api.Errorf(api.CodeUnconfirmed, "With another image, the programs running in %s end, "+
		"and what was installed outside its home is gone. Its home, with logins and conversations, and its folders stay.", p.wanted.Name)
	if dropsCopy {
		warning.Message += " " + api.AsError(warningFor(p.before.record, false, true)).Message
	}
	return warning
}

// makeChange first does what can still fail, so that a failure stores no setting and ends no program.
func (m *Manager) makeChange(ctx context.Context, b *box, p *changePlan) error {
	defer b.awake.Hold()()
	if err := m.tryImage(ctx, p); err != nil {
		return err
	}
	if p.installsFirst() && !p.newImage {
		if err := m.installMissing(ctx, b, p.addOns); err != nil {
			return err
		}
	}
	if p.restarts() {
		return m.restartFor(b, func() error { return m.storeChange(b, p) })
	}
	defer func() {
		if !p.stored {
			m.restoreCaps(b, p)
		}
	}()
	resized, err := m.resize(b, p)
	if err == nil {
		err = m.storeChange(b, p)
	}
	if err != nil {
		return err
	}
	return m.applyChange(ctx, b, p, resized)
}

// storeChange writes the record and the rules in one transaction. No command is decided with half of them.
func (m *Manager) storeChange(b *box, p *changePlan) error {
	err := m.storeShares(b, p, func(shares func(*store.Sandbox)) error {
		record := m.read(b).record
		for _, edit := range append(p.edits, shares) {
			edit(&record)
		}
		return m.parts.Desk.AddRulesWith(p.rules, func() error {
			err := m.parts.Store.SaveSandbox(record, p.rules...)
			if p.stored = err == nil; p.stored {
				m.update(b, func(s *status) { s.record = record })
			}
			return err
		})
	})
	if !p.stored {
		return err
	}
	m.parts.Relay.Reconsider()
	if p.newSetup() {
		m.setupLog(b).Discard()
	}
	if p.switchesBrowser() {
		err = cmp.Or(err, m.offerBrowser(m.ctx, p.wanted.Name, p.wanted.Browser))
	}
	return err
}

// applyChange brings a sandbox that was not restarted in line with its stored settings. A stopped one gets there at its next start.
func (m *Manager) applyChange(ctx context.Context, b *box, p *changePlan, resized bool) error {
	defer m.historyOf(p.wanted).Waive(undo.Gap{}) // which may pause it
	if session := m.read(b).session; session != nil {
		if p.wanted.Lifetime != p.before.record.Lifetime {
			m.watchIdle(b, session)
		}
		if err := m.applyInside(ctx, b, p, resized); err != nil {
			return err
		}
	}
	// Last, as a lower cap may pause the sandbox.
	return m.setDiskCap(b, p.Disk)
}

func (m *Manager) applyInside(ctx context.Context, b *box, p *changePlan, resized bool) error {
	brief, cancel := context.WithTimeout(m.ctx, 10*time.Second)
	defer cancel()
	if err := m.refresh(brief, b); err != nil {
		return err
	}
	if resized {
		if err := m.readBackCaps(brief, b); err != nil {
			return err
		}
	}
	if len(p.addOns) > 0 {
		err := m.installMissing(ctx, b, p.addOns)
		m.update(b, func(s *status) { s.addOnFailure = err })
	}
	s := m.read(b)
	if s.session == nil {
		return nil
	}
	if p.retriesContainers() {
		m.startContainers(ctx, b, s.session)
	}
	if p.newSetup() && s.record.Setup.Pending() {
		return m.startSetup(b, s.session)
	}
	return nil
}
