package login

import "golang.org/x/sys/windows/registry"

// systemEntries are the values of the user's Run key.
type systemEntries struct{}

func withRunKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Run`,
		registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return use(key)
}

func (systemEntries) Read(name string) (text string, err error) {
	err = withRunKey(func(key registry.Key) error {
		text, _, err = key.GetStringValue(name)
		return err
	})
	return text, err
}

func (systemEntries) Write(name, text string) error {
	return withRunKey(func(key registry.Key) error { return key.SetStringValue(name, text) })
}

func (systemEntries) Remove(name string) error {
	return withRunKey(func(key registry.Key) error { return key.DeleteValue(name) })
}
