package server

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"paddock/backend/api"
	"paddock/backend/remote"
	"paddock/backend/remote/resumable"
)

// streamReports tells a device this machine's own state: at each change, and whenever it asks.
func (s *Server) streamReports(ctx context.Context, conn *websocket.Conn, allows api.Allowances) {
	ctx, cancel := resumable.WhilePresent(context.WithValue(ctx, allowsKey{}, allows)) // or usage would be sampled for nobody
	defer cancel()
	wake, leave := s.Notifier.watch("device")
	defer leave()
	var requested atomic.Int64
	asked := make(chan struct{}, 1)
	go func() {
		defer cancel()
		s.readRequests(ctx, conn, func(number int) {
			if requested.Swap(int64(number)) != int64(number) && len(asked) == 0 {
				asked <- struct{}{}
			}
		})
	}()
	for {
		report := remote.Report{Answers: int(requested.Load()), Allows: allows, Quit: s.Notifier.quitResult() != nil}
		var err error
		if report.State, err = s.state(); err != nil {
			return
		}
		report.State.Approvals = forDevice(ctx, s, report.State.Approvals, approvalOrigin)
		if wsjson.Write(ctx, conn, report) != nil || report.Quit {
			return
		}
		// Only a request cuts the pause between two reports short.
		select {
		case <-asked:
			continue
		case <-time.After(eventSpacing):
		}
		select {
		case <-asked:
		case <-wake:
		case <-ctx.Done():
			return
		}
	}
}

func (s *Server) readRequests(ctx context.Context, conn *websocket.Conn, heard func(number int)) {
	var stopSampling func()
	for {
		var asking remote.ReportRequest
		err := wsjson.Read(ctx, conn, &asking)
		if wanted := asking.Usage && err == nil; wanted && stopSampling == nil {
			stopSampling = s.Features.Usage.Watch()
		} else if !wanted && stopSampling != nil {
			stopSampling()
			stopSampling = nil
		}
		if err != nil {
			return
		}
		heard(asking.Number)
	}
}
