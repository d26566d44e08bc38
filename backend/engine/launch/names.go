package launch

import (
	"regexp"
	"strings"
)

var containerName = regexp.MustCompile(`^(paddock-.+-[a-z2-7]{8}|paddock_mounter_\w+)$`)

// NamedByPaddock tells Paddock's containers from those that the person starts from its images, which inherit their labels.
func NamedByPaddock(container string) bool { return containerName.MatchString(container) }

// IsAtWork reports whether a container is a Throwaway of this run of the service.
func (l *Loader) IsAtWork(container string) bool {
	return strings.HasPrefix(container, "paddock-"+l.run+"-")
}

// ImageName undoes ImageRef.
func (l *Loader) ImageName(ref string) (name string, own bool) {
	prefix, suffix, _ := strings.Cut(l.ImageRef("*"), "*")
	name, own = strings.CutPrefix(ref, prefix)
	return strings.TrimSuffix(name, suffix), own
}
