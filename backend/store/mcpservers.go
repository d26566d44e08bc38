package store

import (
	"database/sql"
	"encoding/json"

	"paddock/backend/api"
)

// PutMCPServer stores a server, in place of any with the same sandbox and name.
func (s *Store) PutMCPServer(server api.MCPServer) error {
	record, err := json.Marshal(server)
	if err == nil {
		_, err = s.db.Exec("REPLACE INTO mcp_servers (sandbox, name, record) VALUES (nullif(?, ''), ?, ?)",
			server.Sandbox, server.Name, string(record))
	}
	return s.changed(err)
}

// DeleteMCPServer removes a server.
func (s *Store) DeleteMCPServer(sandbox, name string) error {
	_, err := s.db.Exec("DELETE FROM mcp_servers WHERE coalesce(sandbox, '') = ? AND name = ?", sandbox, name)
	return s.changed(err)
}

// MCPServers lists a sandbox's servers and those for all, by name. Of two with one name, the sandbox's is first.
func (s *Store) MCPServers(sandbox string) ([]api.MCPServer, error) {
	return collect(s.db, func(rows *sql.Rows, server *api.MCPServer) error {
		var record []byte
		if err := rows.Scan(&record); err != nil {
			return err
		}
		return json.Unmarshal(record, server)
	}, "SELECT record FROM mcp_servers WHERE sandbox IS NULL OR sandbox = ? ORDER BY name, sandbox IS NULL", sandbox)
}
