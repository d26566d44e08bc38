package subpath

import "testing"

func TestCut(t *testing.T) {
	const outside = "<outside>"
	for _, c := range []struct {
		style              Style
		folder, path, want string
	}{
		{Slash, "/a", "/a", ""}, {Slash, "/a", "/a/b/c", "b/c"}, {Slash, "/", "/a", "a"}, {Slash, "/", "/", ""},
		{Slash, "/a/", "/a", ""}, {Slash, "a", "a/b", "b"}, {Slash, "/a", `/a/b\c`, `b\c`}, {Slash, "", "", ""},
		{Slash, "/a", "/ab", outside}, {Slash, "/a/b", "/a", outside}, {Slash, "/a", "a/b", outside}, {Slash, "/", "a", outside},
		{Slash, "/a", "/A/b", outside}, {Slash, "a", `a\b`, outside}, {Slash, "", "/a", outside}, {Slash, "/", "", outside},
		{Windows, `C:\a`, `c:\A\B\c`, "B/c"}, {Windows, `C:\`, `C:\a`, "a"}, {Windows, `C:\a`, "C:/a", ""},
		{Windows, `C:\a`, `C:\ab`, outside}, {Windows, `C:\a`, `D:\a`, outside},
	} {
		got, within := c.style.Cut(c.folder, c.path)
		if !within {
			got = outside
		}
		if got != c.want || c.style.Within(c.folder, c.path) != within {
			t.Errorf("%q in %q is %q, not %q", c.path, c.folder, got, c.want)
		}
	}
}
