//go:build unix

package apply

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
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
		w.check(os.WriteFile(w.abs(ops[i].From.String()), nil, 0o600))
	}
	var bare, apply, undo cost
	for b.Loop() {
		p := w.plan(ops...)
		apply.add(func() { w.apply(p) })
		undo.add(func() { w.undo("") })
		bare.add(func() { bareRenames(b, p.Ops, false) })
		bare.add(func() { bareRenames(b, p.Ops, true) })
	}
	b.ReportMetric(bare.wall.Seconds()*1000/2/float64(b.N), "bare-ms")
	for name, c := range map[string]cost{"apply": apply, "undo": undo} {
		b.ReportMetric(2*c.wall.Seconds()/bare.wall.Seconds(), name+"/bare")
		b.ReportMetric(2*c.cpu.Seconds()/bare.cpu.Seconds(), name+"-cpu/bare")
	}
}

type cost struct{ wall, cpu time.Duration }

func (c *cost) add(work func()) {
	syscall.Sync()
	runtime.GC()
	start, used := time.Now(), cpuTime()
	work()
	c.wall, c.cpu = c.wall+time.Since(start), c.cpu+cpuTime()-used
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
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
				if syscall.Lstat(o.From.String(), &st) != nil || syscall.Rename(o.From.String(), o.To.String()) != nil {
					b.Error("cannot rename", filepath.Base(o.From.String()))
				}
			}
		})
	}
	group.Wait()
}
