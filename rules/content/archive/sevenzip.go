package archive

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"
	"sync"

	"github.com/bodgit/sevenzip"
)

const (
	sevenZipMagic = "7z\xbc\xaf\x27\x1c"
	sevenZipAES   = "\x06\xf1\x07\x01"
)

// refuseAES keeps the library from trying an empty password, whose result would look like damage.
var refuseAES = sync.OnceFunc(func() {
	sevenzip.RegisterDecompressor([]byte(sevenZipAES), func([]byte, uint64, []io.ReadCloser) (io.ReadCloser, error) {
		return nil, errEncrypted
	})
})

func sevenZipWalker(f *io.SectionReader, encoding string) (walker, error) {
	var start [32]byte // It ends with where the list of entries is, and how long.
	if _, err := f.ReadAt(start[:], 0); err != nil {
		return nil, damaged(err)
	}
	if end := binary.LittleEndian.Uint64(start[12:]) + binary.LittleEndian.Uint64(start[20:]); end > uint64(f.Size())-uint64(len(start)) {
		return nil, errCutShort
	}
	refuseAES()
	z, err := sevenzip.NewReader(f, f.Size())
	if err != nil {
		return nil, damaged(err)
	}
	return func(visit func(entry, opener) error) error {
		for _, member := range z.File {
			e := entry{summed: member.CRC32 != 0, File: File{
				Path: strings.ReplaceAll(member.Name, `\`, "/"), Size: int64(member.UncompressedSize),
				CRC: member.CRC32, Mode: member.Mode(), Modified: member.Modified,
			}}
			open := func() (io.ReadCloser, error) {
				r, err := member.Open()
				if err != nil {
					return nil, damaged(err)
				}
				return &checked{ReadCloser: r, want: member.CRC32}, nil
			}
			if err := e.classify(open, encoding); err != nil {
				return err
			}
			if e.kind == regular && e.Mode&fs.ModeType != 0 {
				e.kind = special
			}
			if err := visit(e, open); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// checked holds a member to its checksum, as the library does not. One that has none wants 0.
type checked struct {
	io.ReadCloser
	sum, want uint32
}

func (c *checked) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	if c.sum = crc32.Update(c.sum, crc32.IEEETable, p[:n]); err == io.EOF && c.want != 0 && c.sum != c.want { //nolint:errorlint // Only a bare EOF is the end.
		err = errChecksum
	}
	return n, err
}
