package link

import "paddock/backend/link/mux"

// LinkWritten gets a value when this end writes to any stream of the same link. It is for one reader.
func (s *Stream) LinkWritten() <-chan struct{} {
	if conn, is := s.conn.(*muxConn); is {
		return conn.Conn.(mux.Stream).Carrier.Written
	}
	return nil
}
