package store

import "fmt"

// TaskProject is the same for the tasks of one project. Two devices may each have another project at one path.
func (s Sandbox) TaskProject() string {
	device := ""
	for _, folder := range s.Folders {
		if s.TaskIn(folder) != nil {
			device = folder.From
		}
	}
	return fmt.Sprintf("%q %q %q", s.Project, device, s.Task.Folder)
}
