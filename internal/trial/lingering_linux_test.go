package trial

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// A killed process keeps its locks until the system has closed its files.
func TestUndoWaitsForTheLockOfAKilledRun(t *testing.T) {
	u := newUser(t)
	in := u.path("in")
	u.write(in, files{"a.txt": "1"})
	u.run(0, "rename", in, "--pattern", "b", "--yes")
	journals, err := filepath.Glob(u.state("runs/*"))
	u.check(err)
	journal, err := os.ReadFile(journals[0])
	u.check(err)
	// Without its last byte, the journal is that of a run which died while it wrote its end.
	u.check(os.WriteFile(u.state("active/"+filepath.Base(journals[0])), journal[:len(journal)-1], 0o600))
	u.check(os.Remove(journals[0]))
	said, err := u.held("undo", "--yes")()
	if err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	u.want(in, files{"a.txt": "1"})
}

func TestARunOutlastsTheClaimOfAKilledOne(t *testing.T) {
	u := newUser(t)
	in := u.path("in")
	u.write(in, files{"a.txt": "1"})
	release := u.held("rename", in, "--pattern", "done/", "--yes")
	claims, err := filepath.Glob(u.state("locks/????????????????"))
	u.check(err)
	_, err = release()
	u.check(err)

	u.write(in, files{"b.txt": "2"})
	claim := flock.New(claims[0])
	u.check(claim.Lock())
	time.AfterFunc(200*time.Millisecond, func() { claim.Close() })
	u.run(0, "rename", in, "--pattern", "done/", "--yes")
	u.want(in, files{"done/a.txt": "1", "done/b.txt": "2"})
}
