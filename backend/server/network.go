package server

func (s *Server) routeNetwork() {}
