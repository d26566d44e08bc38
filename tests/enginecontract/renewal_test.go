package enginecontract

import (
	"bytes"
	"maps"

	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/tests/rig"
)

// otherImage shares no layer with the small one.
func (s subject) otherImage() string {
	ref := s.loader.ImageRef(launch.NewID())
	check(s.t, s.Import(ctx, bytes.NewReader(must(rig.SmallRootFS())(s.t)), ref, nil))
	return must(s.ImageID(ctx, ref))(s.t)
}

func renewal(s subject) {
	t, spec := s.t, s.spec()
	s.run(spec).mark()
	for _, target := range []string{"/first", "/second"} {
		spec.Mounts = append(spec.Mounts, s.folder(target))
		g := s.run(spec)
		equal(t, "files with another folder", g.files(), "home root")
		equal(t, "the new folder", g.sh("echo seen > "+target+"/x; cat "+target+"/x"), "seen")
	}

	equal(t, "it has a saved image", len(must(s.ListImages(ctx, s.labels))(t)) > 0, true)

	kept := s.connect(spec)
	spec.Image = "localhost/paddock-contract/missing:latest"
	check(t, s.Run(ctx, spec))
	equal(t, "files when the new image is missing", kept.files(), "home root")

	spec.Image = s.otherImage()
	equal(t, "files with another image", s.run(spec).files(), "home")
	equal(t, "saved images of the old one", len(must(s.ListImages(ctx, s.labels))(t)), 0)
}

// earlierContainer has no label that names its image.
func earlierContainer(s subject) {
	t, spec := s.t, s.spec()
	asEarlier := func() engine.Spec {
		earlier := spec
		earlier.Labels = maps.Clone(spec.Labels)
		earlier.Labels["paddock.image"] = ""
		return earlier
	}
	g := s.run(asEarlier())
	g.mark()
	check(t, s.Run(ctx, spec))
	equal(t, "files over the same link", g.files(), "home root")

	spec.Mounts = append(spec.Mounts, s.folder("/another"))
	g = s.run(asEarlier())
	check(t, s.Run(ctx, spec))
	equal(t, "files of one made from a saved image, over the same link", g.files(), "home root")

	spec.Image = s.otherImage()
	equal(t, "files with another image", s.run(spec).files(), "home")
}
