package doc

import (
	"runtime"

	"github.com/tetratelabs/wazero/experimental"
)

const (
	// usualMemory is enough for nearly any PDF, and every instance of PDFium may have it.
	usualMemory = 64 << 20
	// maxPDFMemory is for one instance at a time.
	maxPDFMemory = 384 << 20
)

// pdfMemory hands out the memory of PDFium's instances, so that a folder of
// demanding PDFs takes no more than one of them does.
type pdfMemory struct{ large chan struct{} }

func newPDFMemory() pdfMemory { return pdfMemory{make(chan struct{}, 1)} }

// isStrained reports whether some instance has more than the usual. It has that until it is killed.
func (m pdfMemory) isStrained() bool { return len(m.large) > 0 }

// Allocate implements experimental.MemoryAllocator.
func (m pdfMemory) Allocate(_, _ uint64) experimental.LinearMemory {
	return &instanceMemory{pdfMemory: m}
}

type instanceMemory struct {
	pdfMemory
	bytes []byte
}

// Reallocate takes all of the large memory in one step: growing to it would leave several times as much garbage.
func (m *instanceMemory) Reallocate(size uint64) []byte {
	if size > uint64(cap(m.bytes)) {
		room := min(size+size/4, usualMemory)
		if size > usualMemory {
			m.large <- struct{}{}
			runtime.GC() // The last instance's is garbage by now.
			room = maxPDFMemory
		}
		m.bytes = append(make([]byte, 0, room), m.bytes...)
	}
	m.bytes = m.bytes[:size]
	return m.bytes
}

// Free implements experimental.LinearMemory.
func (m *instanceMemory) Free() {
	isLarge := cap(m.bytes) > usualMemory
	if m.bytes = nil; isLarge {
		<-m.large
	}
}
