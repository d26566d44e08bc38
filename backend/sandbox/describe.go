package sandbox

import "paddock/backend/api"

func (m *Manager) describe(b *box) api.Sandbox {
	s := m.read(b)
	record := s.record
	return describeDisk(s, api.Sandbox{
		Name: record.Name, Location: api.Local, State: s.state, Reason: s.reason, Isolation: record.Isolation, Agent: record.Agent, BuiltIn: record.BuiltIn,
		Engine: record.Engine(), Image: record.Image, Project: record.Project, Workdir: workdir(record), Folders: shownFolders(record), Hide: append([]string{}, record.Hide...),
		Show: record.Show, ShareDeps: record.ShareDeps, Covers: describeCovers(s), Containers: describeContainers(s),
		Setup: describeSetup(record), Browser: describeBrowser(s),
		Limits: record.Limits, Approval: record.Approval, Usage: s.usage, CreatedAt: record.CreatedAt,
		Net: netMode(record), SSHAgent: record.SSHAgent, Ports: m.ports(b), History: m.describeHistory(record),
		AgentStatus: m.agentStatus(b), Lifetime: describeLifetime(s), Moved: movedOf(record), Unprotected: record.Unprotected,
	})
}
