package checkpoint

import (
	"slices"
	"strings"
)

func (n *node) hasAll(names scope) bool {
	for name := range names {
		byName := func(child node, name string) int { return strings.Compare(child.name, name) }
		if _, found := slices.BinarySearchFunc(n.children, name, byName); !found {
			return false
		}
	}
	return true
}

// align gives a node children of those sorted names, keeping the ones it has, and reports a difference.
func (n *node) align(names []string) bool {
	if slices.EqualFunc(n.children, names, func(child node, name string) bool { return child.name == name }) {
		return false
	}
	known := n.children
	names = slices.Compact(names) // a listing can repeat a name that is renamed meanwhile
	n.children = make([]node, len(names))
	for i, name := range names {
		for len(known) > 0 && known[0].name < name {
			known = known[1:]
		}
		if n.children[i].name = name; len(known) > 0 && known[0].name == name {
			n.children[i] = known[0]
		}
	}
	return true
}

func (s *scanner) storeTree(n *node, b *buffers) {
	n.children = slices.DeleteFunc(n.children, func(child node) bool { return child.Kind == None })
	n.Size, n.Hash = 0, Hash{}
	data := b.read[:0]
	for i := range n.children {
		child := &n.children[i]
		data = child.named.appendTo(data)
		n.Size += child.files()
	}
	if len(data) > 0 {
		var err error
		if n.Hash, err = s.packer.put(data, b); err != nil {
			s.fail(err)
		}
	}
}
