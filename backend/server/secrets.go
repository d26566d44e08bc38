package server

func (s *Server) routeSecrets() {}
