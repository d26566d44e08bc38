package image

import (
	"io/fs"
	"strings"
	"testing"

	"paddock/assets/addons"
)

func TestEveryAddOnHasStepsAndIsKnownByItsImage(t *testing.T) {
	files, _ := fs.Glob(addons.Files, "*.json")
	if len(files) == 0 {
		t.Fatal("there are no add-ons")
	}
	for _, file := range files {
		addOn, err := FindAddOn(strings.TrimSuffix(file, ".json"))
		if err != nil || addOn.Title == "" || len(addOn.Install) == 0 || addOn.Install[0].Run == "" {
			t.Fatalf("%s: %+v, %v", file, addOn, err)
		}
		name := addOn.imageName("base")
		if known, found := AddOnOf(name); !found || known.ID != addOn.ID {
			t.Errorf("%s is not known by %s", file, name)
		}
		otherBase := addOn.imageName("other")
		addOn.Install[0].Run += "\ntrue"
		if otherSteps := addOn.imageName("base"); name == otherBase || name == otherSteps {
			t.Errorf("%s would find a stale image", file)
		}
	}
}
