// Package recreate replaces a container whose mounts or image are no longer its
// spec's. The engine alone knows how far that got, so it can be cut off anywhere and repeated.
package recreate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"maps"
	"regexp"
	"slices"

	"paddock/backend/engine"
)

// These labels pass from a container to the images that are saved of it.
const (
	// labelMounts holds the fingerprint of the mounts and rights that a container was made with.
	labelMounts = "paddock.mounts"
	// labelImage holds the id of the image that its files began as. A container that is still in use may lack it.
	labelImage = "paddock.image"
	// LabelContainer holds its name.
	LabelContainer = "paddock.container"
)

// Container is what an engine knows of one.
type Container struct {
	Image  string
	Labels map[string]string
}

// Image is what an engine knows of one. That of a missing image is zero.
type Image struct {
	ID     string
	Labels map[string]string
	Layers []string
}

// Steps are an engine's part in recreating a container.
type Steps interface {
	Sizer
	Image(ctx context.Context, ref string) (Image, error)
	Stop(ctx context.Context, name string) error
	Commit(ctx context.Context, name, ref string) error
	// Discard removes a container, and leaves its home.
	Discard(ctx context.Context, name string) error
	// Detach lets a saved image do without the images that it was made from, where they cost space.
	Detach(ctx context.Context, ref string) error
	ListImages(ctx context.Context, labels map[string]string) ([]engine.Object, error)
	RemoveImage(ctx context.Context, ref string) error
}

// SavedRef names the image that carries a container's files over to its successor.
func SavedRef(name string) string { return "localhost/paddock-saved:" + name }

// Retire removes the container unless it fits the spec. If only its mounts differ, its files are saved first.
func Retire(ctx context.Context, steps Steps, spec engine.Spec, found Container) (retired bool, err error) {
	if !spec.Keep {
		return false, nil
	}
	sameImage, err := beganAs(ctx, steps, spec, found)
	if err != nil || sameImage && found.Labels[labelMounts] == fingerprint(spec) {
		return false, err
	}
	if err := steps.Stop(ctx, spec.Name); err != nil {
		return false, err
	}
	if !sameImage {
		return true, steps.Discard(ctx, spec.Name)
	}
	if err := CheckRoom(ctx, steps, spec.Name); err != nil {
		return false, err
	}
	if err := steps.Commit(ctx, spec.Name, SavedRef(spec.Name)); err != nil {
		return false, err
	}
	if err := steps.Discard(ctx, spec.Name); err != nil {
		return false, err
	}
	if err := tidy(ctx, steps, spec.Name); err != nil {
		slog.Warn("a sandbox's earlier images take space until it is removed", "container", spec.Name, "error", err)
	}
	return true, nil
}

// Successor is the spec from which to create a container: with the labels that
// Retire reads, and with the files that an earlier one of that name and image left.
func Successor(ctx context.Context, steps Steps, spec engine.Spec) (engine.Spec, error) {
	if !spec.Keep {
		return spec, nil
	}
	origin := spec.Image
	if !imageID.MatchString(origin) {
		image, err := steps.Image(ctx, origin)
		if err != nil {
			return spec, err
		}
		origin = image.ID
	}
	labels := map[string]string{labelMounts: fingerprint(spec), labelImage: origin, LabelContainer: spec.Name}
	maps.Copy(labels, spec.Labels)
	spec.Labels = labels
	saved, err := steps.Image(ctx, SavedRef(spec.Name))
	if saved.ID == "" {
		return spec, err
	}
	same, err := beganAs(ctx, steps, spec, Container{saved.ID, saved.Labels})
	switch {
	case err != nil:
		return spec, err
	case !same:
		return spec, Forget(ctx, steps, spec.Name)
	}
	spec.Image = saved.ID
	if began := saved.Labels[labelImage]; began != "" {
		labels[labelImage] = began
	}
	return spec, nil
}

// Disown returns the changes that give a container's image these labels, and keep it from passing for a saved one.
func Disown(labels map[string]string) []string {
	all := map[string]string{LabelContainer: "none"}
	maps.Copy(all, labels)
	var changes []string
	for key, value := range all {
		changes = append(changes, fmt.Sprintf("LABEL %s=%q", key, value))
	}
	return changes
}

var imageID = regexp.MustCompile(`^[0-9a-f]{64}$`)

// beganAs reports whether the files began as the spec's image. It says yes
// when that image is missing, since nothing could take their place.
func beganAs(ctx context.Context, steps Steps, spec engine.Spec, found Container) (bool, error) {
	origin := found.Labels[labelImage]
	if origin == spec.Image || found.Image == spec.Image {
		return true, nil
	}
	wanted, err := steps.Image(ctx, spec.Image)
	if wanted.ID == "" || wanted.ID == origin || wanted.ID == found.Image {
		return true, err
	}
	if origin != "" {
		return false, nil
	}
	// With no label to tell, a saved image still begins with its origin's layers.
	current, err := steps.Image(ctx, found.Image)
	shared := current.Layers[:min(len(current.Layers), len(wanted.Layers))]
	return current.Labels[LabelContainer] == spec.Name && slices.Equal(shared, wanted.Layers), err
}

func fingerprint(spec engine.Spec) string {
	lines := []string{fmt.Sprint(engine.Capabilities)}
	if spec.SharedMemory > 0 {
		lines = append(lines, fmt.Sprint("shm ", spec.SharedMemory))
	}
	if spec.Nested {
		lines = append(lines, engine.NestedFilter())
	}
	for _, mount := range spec.Mounts {
		lines = append(lines, fmt.Sprintf("%q %q %t", mount.Source, mount.Target, mount.ReadOnly))
	}
	for _, volume := range spec.Volumes {
		lines = append(lines, fmt.Sprintf("volume %q %q", volume.Name, volume.Target))
	}
	slices.Sort(lines)
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Append(nil, lines)))
}
