package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/store"
)

// recovery is nil unless the database was rebuilt, and the person has not dismissed the report.
func (s *Server) recovery() (report *api.Error) {
	_ = s.Store.Get(store.KeyRecovery, &report) // a database that fails shows in every other call
	return report
}

// recoveryChecks tells of a rebuilt database among the set-up checks.
func (s *Server) recoveryChecks() []api.Check {
	report := s.recovery()
	if report == nil {
		return nil
	}
	return []api.Check{{ID: "database", Title: "Database", Status: api.Warn, Detail: report.Message, Fix: report.Next}}
}

func (s *Server) routeRecovery() {
	perform(s, "dismissRecovery", "DELETE /v1/recovery", func(context.Context, *none) error {
		defer s.Notifier.Changed()
		return s.Store.Set(store.KeyRecovery, nil)
	})
}
