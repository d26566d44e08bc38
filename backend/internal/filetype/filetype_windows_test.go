package filetype

import (
	"os"
	"reflect"
	"testing"
)

func TestGoStillKeepsTheTagWhereItIsRead(t *testing.T) {
	info, err := os.Lstat(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	reflect.ValueOf(info).Elem().FieldByName("ReparseTag").SetUint(cloud)
	if tag := reparseTag(info); tag != cloud {
		t.Errorf("the tag is %#x", tag)
	}
}
