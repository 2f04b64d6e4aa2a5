package scratchtest

import (
	"errors"
	"io"
	"os"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"filemill/rules/records/scratch"
)

// Disk returns a scratch.Space with a file for each draft that outgrows a small
// buffer. The files last as long as the test.
func Disk(t testing.TB) scratch.Space { return disk{t, t.TempDir()} }

type disk struct {
	t   testing.TB
	dir string
}

func (d disk) Draft() scratch.Draft { return &diskDraft{disk: d} }

const diskBuffer = 32 << 10

type diskDraft struct {
	disk
	pending buffer
	file    *os.File
	size    int64
}

func (d *diskDraft) Write(p []byte) (n int, err error) {
	if d.size += int64(len(p)); d.pending.Len()+len(p) <= diskBuffer {
		return d.pending.Write(p)
	}
	if d.file == nil {
		if d.file, err = os.CreateTemp(d.dir, ""); err != nil {
			return 0, err
		}
		file := d.file
		d.t.Cleanup(func() { file.Close() })
	}
	if _, err := d.pending.WriteTo(d.file); err != nil {
		return 0, err
	}
	return d.file.Write(p)
}

func (d *diskDraft) Done() (scratch.Content, error) {
	if d.file == nil {
		return d.pending.Done()
	}
	_, err := d.pending.WriteTo(d.file)
	return content{io.NewSectionReader(d.file, 0, d.size)}, err
}

// ErrFull is what a Full space answers.
var ErrFull = errors.New("the disk is full")

// Full is a scratch.Space that takes nothing.
type Full struct{}

// Draft returns a draft that cannot be written.
func (f Full) Draft() scratch.Draft { return f }

func (Full) Write([]byte) (int, error) { return 0, ErrFull }

// Done implements scratch.Draft.
func (Full) Done() (scratch.Content, error) { return nil, ErrFull }

// ReportMemory adds to a benchmark's results the largest live heap that a
// collection finds from now until the returned function is called.
func ReportMemory(b *testing.B) (stop func()) {
	runtime.GC()
	done, most := make(chan struct{}), make(chan uint64)
	go func() {
		sample, peak := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, uint64(0)
		for {
			select {
			case <-done:
				most <- peak
				return
			case <-time.After(5 * time.Millisecond):
				metrics.Read(sample)
				peak = max(peak, sample[0].Value.Uint64())
			}
		}
	}()
	return func() {
		close(done)
		b.ReportMetric(float64(<-most)/(1<<20), "live-MB")
	}
}
