package cluster

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"paddock/backend/api"
	"paddock/backend/store"
	"paddock/backend/text/lazyregexp"
)

const (
	defaultDisk, minDisk, maxDisk = 20 << 30, 1 << 30, 64 << 40
	maxNodeLabels                 = 20
)

var imageName = lazyregexp.New(`^[A-Za-z0-9][A-Za-z0-9_.:/@-]{0,499}$`)

func checkChange(change api.ChangeCluster) error {
	for what, name := range map[string]*string{
		"a runtime class": change.RuntimeClass, "a storage class": change.StorageClass, "a secret": change.PullSecret,
	} {
		if name != nil && *name != "" && validation.IsDNS1123Subdomain(*name) != nil {
			return api.Errorf(api.CodeInvalid, "%.80q cannot name %s.", *name, what).Then("Use small letters, digits, dots and dashes.")
		}
	}
	for label, value := range change.NodeSelector {
		if validation.IsQualifiedName(label) != nil || validation.IsValidLabelValue(value) != nil {
			return api.Errorf(api.CodeInvalid, "%.80q is not a node's label.", label+"="+value).Then("Write one like pool=agents.")
		}
	}
	switch image := change.Image; {
	case len(change.NodeSelector) > maxNodeLabels:
		return api.Errorf(api.CodeInvalid, "A node selector has up to %d labels.", maxNodeLabels).Then("Give fewer.")
	case image != nil && *image != "" && !imageName.MatchString(*image):
		return api.Errorf(api.CodeInvalid, "%.80q is not an image's name.", *image).Then("Write one like %s.", store.DefaultBaseImage)
	case change.Disk != 0 && (change.Disk < minDisk || change.Disk > maxDisk):
		return api.Errorf(api.CodeInvalid, "The service's volume takes from 1 GB to 64 TB.").Then("Give a size such as 50g.")
	}
	return nil
}

func apply(settings api.Cluster, change api.ChangeCluster) api.Cluster {
	settings.RuntimeClass = *cmp.Or(change.RuntimeClass, &settings.RuntimeClass)
	settings.StorageClass = *cmp.Or(change.StorageClass, &settings.StorageClass)
	settings.PullSecret = *cmp.Or(change.PullSecret, &settings.PullSecret)
	settings.Image = cmp.Or(*cmp.Or(change.Image, &settings.Image), store.DefaultBaseImage)
	if change.NodeSelector != nil {
		settings.NodeSelector = maps.Clone(change.NodeSelector)
	}
	return settings
}

// differences has a line for each setting that changes.
func differences(before, after api.Cluster) (lines []string) {
	for _, setting := range [][3]string{
		{"runtime class", before.RuntimeClass, after.RuntimeClass},
		{"node selector", labels.Set(before.NodeSelector).String(), labels.Set(after.NodeSelector).String()},
		{"storage class of new volumes", before.StorageClass, after.StorageClass},
		{"pull secret", before.PullSecret, after.PullSecret},
		{"image", before.Image, after.Image},
	} {
		if setting[1] != setting[2] {
			lines = append(lines, fmt.Sprintf("The %s, from %s to %s", setting[0], cmp.Or(setting[1], "none"), cmp.Or(setting[2], "none")))
		}
	}
	return lines
}

// and joins words as a sentence does.
func and(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}
