package server

func (s *Server) routeFiles() {}
