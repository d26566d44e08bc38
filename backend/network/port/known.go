package port

import (
	"slices"
)

// services are the ports where a program on the computer would hand a password, a
// query or a command to whatever answers, or where what answers takes commands.
var services = map[string][]int{
	"a database": {
		1433, 1521, 3306, 5432, 5433, 5984, 6379, 6380, 6432, 7474, 7687, 8086, 8123, 8529, 9042, 9200,
		11211, 26257, 27017, 27018, 27019, 28015, 33060, 54322,
	},
	"a message queue":             {1883, 4222, 5671, 5672, 9092, 15672, 61616},
	"a container engine":          {2375, 2376, 6443, 10250},
	"a store of keys or settings": {2181, 2379, 2380, 8200, 8500},
	"a proxy":                     {1080, 3128, 7890, 7897, 8118, 9050, 9150, 10808, 10809},
	"a remote screen or shell":    {2222, 3389, 5900, 5901, 6000, 6001, 6010, 6011},
	"a debugger":                  {2345, 5005, 5037, 5678, 9222, 9229},
	"a model server":              {1234, 11434},
	"a file or mail server":       {1025, 2049, 4566, 9418},
}

// wellKnown says what is expected on a port, or nothing for an ordinary one.
func wellKnown(port int) string {
	for service, ports := range services {
		if slices.Contains(ports, port) {
			return service
		}
	}
	if port < 1024 {
		return "a system service"
	}
	return ""
}
