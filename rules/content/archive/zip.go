package archive

import (
	"archive/zip"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
)

const (
	methodBzip2   = 12
	flagEncrypted = 1
	flagUTF8      = 1 << 11
	unicodePathID = 0x7075
)

func zipWalker(f *io.SectionReader, o Options) (walker, error) {
	z, err := zip.NewReader(f, f.Size())
	if errors.Is(err, zip.ErrFormat) { // The list of entries comes last.
		return nil, errCutShort
	} else if err != nil {
		return nil, damaged(err)
	}
	z.RegisterDecompressor(zip.Deflate, inflate)
	z.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	z.RegisterDecompressor(methodBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	names, err := zipNames(z.File, o.Encoding)
	if err != nil {
		return nil, err
	}
	return func(visit func(entry, opener) error) error {
		for i, member := range z.File {
			e, err := zipEntry(member, names[i], o)
			if err != nil {
				return err
			}
			if err := visit(e, func() (io.ReadCloser, error) { return openMember(member) }); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func openMember(f *zip.File) (io.ReadCloser, error) {
	r, err := f.Open()
	if err != nil {
		return nil, damaged(err)
	}
	return r, nil
}

func zipEntry(f *zip.File, name string, o Options) (entry, error) {
	name = strings.ReplaceAll(name, `\`, "/") // Some Windows programs write it so.
	e := entry{summed: true, anyTime: true, File: File{
		Path: name, Size: int64(f.UncompressedSize64), CRC: f.CRC32, Mode: f.Mode(), Modified: zipTime(f, o.Zone),
	}}
	switch {
	case f.Flags&flagEncrypted != 0:
		return e, fmt.Errorf("the archive is encrypted (%q): unpack it with a program that asks for the password", name)
	case f.Method != zip.Store && f.Method != zip.Deflate && f.Method != methodBzip2 && f.Method != zstd.ZipMethodWinZip:
		return e, fmt.Errorf("%q is packed by zip method %d, which filemill does not read: try 7-Zip", name, f.Method)
	}
	err := e.classify(func() (io.ReadCloser, error) { return openMember(f) }, o.Encoding)
	return e, err
}

// isSpanned reports whether f ends as the last file of a zip that starts in x.z01.
func isSpanned(f *io.SectionReader) bool {
	var end [22]byte
	_, err := f.ReadAt(end[:], f.Size()-int64(len(end)))
	disk := binary.LittleEndian.Uint16(end[4:])
	return err == nil && string(end[:4]) == "PK\x05\x06" && disk != 0 && disk != 0xffff // That stands for "see zip64".
}

var errSpanned = errors.New("the zip is split into .z01, .z02 and so on, which filemill does not read: unpack it with 7-Zip")

// zipTime reads a time with no zone, which archive/zip marks as UTC, as one in zone.
func zipTime(f *zip.File, zone *time.Location) time.Time {
	t := f.Modified
	if t.Location() != time.UTC {
		return t
	}
	return clockIn(t, zone)
}

// clockIn returns the time at which a clock in zone shows what t's does.
func clockIn(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}

// zipNames returns the members' names as text. Those that are not marked as UTF-8
// are judged together, since a short one in GBK can be valid UTF-8 by chance.
func zipNames(files []*zip.File, encoding string) ([]string, error) {
	names := make([]string, len(files))
	var unmarked []int
	for i, f := range files {
		name, isMarked := unicodePath(f)
		if !isMarked {
			name, isMarked = f.Name, f.Flags&flagUTF8 != 0 && utf8.ValidString(f.Name)
		}
		if names[i] = name; !isMarked {
			unmarked = append(unmarked, i)
		}
	}
	first := slices.IndexFunc(unmarked, func(i int) bool { return !utf8.ValidString(names[i]) })
	if first < 0 {
		return names, nil
	}
	for _, i := range slices.Concat(unmarked[first:], unmarked[:first]) { // A refusal shows a name that is at fault.
		var err error
		if names[i], err = decodeName(names[i], encoding); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// unicodePath returns the name that WinZip and Info-ZIP store beside the legacy one.
func unicodePath(f *zip.File) (string, bool) {
	le := binary.LittleEndian
	for extra := f.Extra; len(extra) >= 4; {
		id, size := le.Uint16(extra), int(le.Uint16(extra[2:]))
		if size > len(extra)-4 {
			break
		}
		field := extra[4 : 4+size]
		if id == unicodePathID && size > 5 && le.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(f.Name)) {
			return string(field[5:]), utf8.Valid(field[5:])
		}
		extra = extra[4+size:]
	}
	return "", false
}

// inflaters are reused, since making one costs more than unpacking a small file.
var inflaters sync.Pool

type inflater struct{ io.ReadCloser }

func inflate(r io.Reader) io.ReadCloser {
	if used, ok := inflaters.Get().(io.ReadCloser); ok && used.(flate.Resetter).Reset(r, nil) == nil {
		return &inflater{used}
	}
	return &inflater{flate.NewReader(r)}
}

func (i *inflater) Close() error {
	if i.ReadCloser == nil {
		return nil
	}
	err := i.ReadCloser.Close()
	inflaters.Put(i.ReadCloser)
	i.ReadCloser = nil
	return err
}
