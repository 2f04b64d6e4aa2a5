//go:build unix

package watch_test

import (
	"os"
	"strings"
	"testing"
)

func TestAFolderOfJobs(t *testing.T) {
	t.Parallel()
	d := &desk{T: t, dir: t.TempDir()}
	moves := func(glob, to string) string {
		return "input: ../in\ninclude: '" + glob + "'\nsteps: [{rename: ../" + to + "/}]\n"
	}
	d.write("jobs/1.yaml", "steps: [")
	d.write("jobs/2.yaml", moves("*.pdf", "first"))
	d.write("jobs/10.yaml", moves("*.{pdf,txt}", "second"))
	d.watch("jobs/", "--yes")
	d.untilSaid("logs/stderr", "==> jobs/10.yaml")
	if said := d.read("logs/stderr"); !strings.HasPrefix(said, "==> jobs/1.yaml\nfilemill: warning: ") {
		t.Errorf("the broken job is not named first:\n%s", said)
	}

	d.write("in/a.pdf", "a")
	d.write("in/a.txt", "a")
	d.untilSaid("first/a.pdf", "a")
	d.untilSaid("second/a.txt", "a")

	// One is mended, one is removed, and one is added. All of them share the watch on in/.
	d.must(os.Remove(d.path("jobs/2.yaml")))
	d.write("jobs/1.yaml", moves("*.csv", "mended"))
	d.write("jobs/3.yaml", moves("*.jpg", "added"))
	d.untilSaid("logs/stderr", "==> jobs/3.yaml")
	for name, to := range map[string]string{"b.csv": "mended", "b.jpg": "added", "b.pdf": "second"} {
		d.write("in/"+name, "b")
		d.untilSaid(to+"/"+name, "b")
	}
	d.interrupt()
}
