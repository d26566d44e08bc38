package server

func (s *Server) routeHistory() {}
