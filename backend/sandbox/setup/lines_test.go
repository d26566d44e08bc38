//go:build unix

package setup

import "testing"

func TestASetUpEndsAtAnyLineThatFails(t *testing.T) {
	for _, c := range []struct {
		script, output string
		code           int
	}{
		{"(exit 3) && echo built\necho ready", "", 3},
		{"echo é && false && echo built; echo ready", "é\n", 1},
		{"! true\n# next\necho ready", "", 1},
		{"cat <<END && false && true\n$?\nEND\necho ready", "0\n", 1},
		{"if true; then\n  false && echo built\n  echo inner\nfi\necho ready", "", 1},
		{"for x in a b; do\n  [ $x = a ] && continue\n  echo $x\ndone\necho ready", "b\nready\n", 0},
		{"cd /\nX=1\nfalse ||\n  echo $X \\\n  $PWD\nfalse &\n>&1 echo $LINENO", "1 /\n7\n", 0},
		{"set +e\n(exit 4) && true\necho $?", "4\n", 0},
		{"echo one\nif", "one\n", 2},
	} {
		if output, code := run(t, c.script); output != c.output || code != c.code {
			t.Errorf("%q printed %q, with status %d", c.script, output, code)
		}
	}
}
