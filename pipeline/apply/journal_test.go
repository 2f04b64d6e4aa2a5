//go:build unix

package apply

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"filemill/pipeline/plan"
	"filemill/pipeline/plan/wire"
)

// everyKind applies one op of each kind in memory, and returns the run's id.
func everyKind(w *world) string {
	w.write("a/1", "1", "a/\xff", "2", "a/far", "3", "a/old", "4", "a/junk", "5", "a/log", "6")
	return w.run(move("a/1", "a/\xff"), move("a/\xff", "a/1"), move("a/far", "b/new/far"), replace("a/old", "new"), trash("a/junk"),
		appendTo("a/log", "7"), create("a/made", "8"), plan.Op{Kind: plan.Copy, From: plan.PathOf("a/1"), To: plan.PathOf("a/copy")})
}

func fileOf(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func sampleJournal(t testing.TB) (data []byte, frameEnds []int) {
	w, _ := memWorld(t, flavor{})
	id := everyKind(w)
	data = []byte(w.text(w.path(runsDir, id)))
	for rest := data[len(wire.Magic("journal", journalVersion)):]; len(rest) > 0; {
		_, rest, _ = wire.CutFrame(rest)
		frameEnds = append(frameEnds, len(data)-len(rest))
	}
	return data, frameEnds
}

func TestATornTailIsTrimmedAtEveryByte(t *testing.T) {
	data, ends := sampleJournal(t)
	for size := range len(data) + 1 {
		whole, _ := slices.BinarySearch(ends, size+1)
		for _, zeros := range []int{0, 1} {
			if zeros > 0 && size < len(data) && data[size] == 0 {
				continue
			}
			var j journal
			torn := append(slices.Clone(data[:size]), make([]byte, zeros)...)
			if err := j.read(fileOf(torn)); err != nil || j.begun != (whole > 0) || j.ended != (whole == len(ends)) || j.begun && int(j.size) != ends[whole-1] {
				t.Fatalf("cut at %d of %d: %d bytes are sound, %v", size, len(data), j.size, err)
			}
		}
	}
}

func TestEarlierDamageIsRefusedAtEveryByte(t *testing.T) {
	data, ends := sampleJournal(t)
	w, _ := memWorld(t, flavor{})
	w.check(w.makeFolder(w.path(runsDir)))
	const id = "20300301-093000-000"
	for at := range data {
		damaged := slices.Clone(data)
		damaged[at] ^= 0x10
		w.want(new(journal).read(fileOf(damaged)) != nil || at >= ends[len(ends)-2], "damage at %d passed for a torn tail", at)
		w.check(w.removeAll(w.path(runsDir, id)))
		w.check(w.writeBytes(w.path(runsDir, id), damaged))
		_, err := w.PlanUndo("")
		w.want(err != nil && strings.Contains(err.Error(), "cannot read the journal"), "damage at %d: %v", at, err)
	}
	w.wantStatuses(Damaged)
}

func TestALaterVersionIsRefused(t *testing.T) {
	if err := new(journal).read(fileOf(wire.Magic("journal", journalVersion+1))); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

// The files in testdata are what version 1 wrote for everyKind. They must never be made again.
func TestVersion1StillOpens(t *testing.T) {
	w, _ := memWorld(t, flavor{})
	id := everyKind(w)
	for frozen, path := range map[string]string{"journal-v1": w.path(runsDir, id), "ledger-v1": w.pagePath(pageOf(w.abs("a/made")))} {
		data, err := os.ReadFile("testdata/" + frozen)
		w.check(err)
		w.check(w.disk.SetTail(path, 0, data))
	}
	w.index.forget()
	written, _ := w.Wrote(w.abs("a/made"))
	w.want(written == Written{content("8").Sum, "job", true}, "the index says %v", written)
	w.wantConflicts(w.undo(id))
	w.wantFiles("a/1", "1", "a/\xff", "2", "a/far", "3", "a/old", "4", "a/junk", "5", "a/log", "6")
}

// FuzzJournal frames its input as well, or the checksums would stop nearly all of it.
func FuzzJournal(f *testing.F) {
	data, _ := sampleJournal(f)
	f.Add(data)
	var records []byte
	for rest := data[len(wire.Magic("journal", journalVersion)):]; len(rest) > 0; {
		var payload []byte
		payload, rest, _ = wire.CutFrame(rest)
		records = append(records, payload...)
		f.Add(slices.Clone(records))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range [][]byte{data, wire.AppendFrame(wire.Magic("journal", journalVersion), data)} {
			var j journal
			if j.read(fileOf(file)) != nil {
				continue
			}
			if j.size > int64(len(file)) {
				t.Fatalf("%d sound bytes of %d", j.size, len(file))
			}
			w, _ := memWorld(t, flavor{})
			w.check(w.makeFolder(w.path(activeDir)))
			w.check(w.writeBytes(w.path(activeDir, "20300301-093000-000"), file))
			_, _ = w.session().Settle(t.Context())
			_, _ = w.PlanUndo("")
		}
	})
}

func FuzzIndex(f *testing.F) {
	payload, _, _ := wire.CutFrame(page{"/x": {path: "/x", versions: []string{"run/0_x"}}}.encode()[len(wire.Magic(indexMagic, 1)):])
	f.Add(payload)
	f.Fuzz(func(t *testing.T, data []byte) {
		read := decodePage(wire.AppendFrame(wire.Magic(indexMagic, 1), data))
		if again := decodePage(read.encode()); len(again) != len(read) {
			t.Fatalf("%d entries came back as %d", len(read), len(again))
		}
	})
}
