//go:build unix

package apply

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"filemill/pipeline/plan"
)

// BenchmarkRenames applies and undoes 100,000 renames in 100 folders, and gives
// the time of each as a multiple of a bare stat-and-rename loop on two threads.
//
//	go test ./pipeline/apply -run '^$' -bench Renames -benchtime 5x
func BenchmarkRenames(b *testing.B) {
	w := realWorld(b)
	w.options.Now = time.Now
	var ops []plan.Op
	for i := range 100_000 {
		dir := fmt.Sprintf("a/%03d", i/1000)
		ops = append(ops, move(fmt.Sprintf("%s/IMG_%06d.jpg", dir, i), fmt.Sprintf("%s/PIC_%06d.jpg", dir, i)))
		w.check(os.MkdirAll(w.abs(dir), 0o700))
		w.check(os.WriteFile(w.abs(ops[i].From), nil, 0o600))
	}
	var bare, apply, undo time.Duration
	timed := func(total *time.Duration, work func()) {
		syscall.Sync()
		start := time.Now()
		work()
		*total += time.Since(start)
	}
	for b.Loop() {
		p := w.plan(ops...)
		timed(&apply, func() { w.apply(p) })
		timed(&undo, func() { w.undo("") })
		timed(&bare, func() { bareRenames(b, p.Ops, false) })
		timed(&bare, func() { bareRenames(b, p.Ops, true) })
	}
	b.ReportMetric(bare.Seconds()*1000/2/float64(b.N), "bare-ms")
	b.ReportMetric(2*apply.Seconds()/bare.Seconds(), "apply/bare")
	b.ReportMetric(2*undo.Seconds()/bare.Seconds(), "undo/bare")
}

func bareRenames(b *testing.B, ops []plan.Op, back bool) {
	var group sync.WaitGroup
	for _, half := range [][]plan.Op{ops[:len(ops)/2], ops[len(ops)/2:]} {
		group.Go(func() {
			var st syscall.Stat_t
			for _, o := range half {
				if back {
					o.From, o.To = o.To, o.From
				}
				if syscall.Lstat(o.From, &st) != nil || syscall.Rename(o.From, o.To) != nil {
					b.Error("cannot rename", filepath.Base(o.From))
				}
			}
		})
	}
	group.Wait()
}
