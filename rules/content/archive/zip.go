package archive

import (
	"archive/zip"
	"compress/bzip2"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
)

const (
	methodBzip2   = 12
	flagEncrypted = 1
	flagUTF8      = 1 << 11
	unicodePathID = 0x7075
	maxLinkLength = 4096
)

func zipWalker(f *io.SectionReader, zone *time.Location) (walker, error) {
	z, err := zip.NewReader(f, f.Size())
	if err != nil {
		return nil, damaged(err)
	}
	z.RegisterDecompressor(zip.Deflate, inflate)
	z.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	z.RegisterDecompressor(methodBzip2, func(r io.Reader) io.ReadCloser { return io.NopCloser(bzip2.NewReader(r)) })
	legacy := legacyEncoding(z.File)
	return func(visit func(entry, func() (io.ReadCloser, error)) error) error {
		for _, member := range z.File {
			e, err := zipEntry(member, legacy, zone)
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

func zipEntry(f *zip.File, legacy encoding.Encoding, zone *time.Location) (entry, error) {
	name := strings.ReplaceAll(zipName(f, legacy), `\`, "/") // Some Windows programs write it so.
	e := entry{summed: true, File: File{
		Path: name, Size: int64(f.UncompressedSize64), CRC: f.CRC32, Mode: f.Mode(), Modified: zipTime(f, zone),
	}}
	switch {
	case f.Flags&flagEncrypted != 0:
		return e, fmt.Errorf("the archive is encrypted (%q): unpack it with a program that asks for the password", name)
	case f.Method != zip.Store && f.Method != zip.Deflate && f.Method != methodBzip2 && f.Method != zstd.ZipMethodWinZip:
		return e, fmt.Errorf("%q is packed by zip method %d, which filemill does not read: try 7-Zip", name, f.Method)
	case e.Mode.IsDir() || strings.HasSuffix(name, "/"):
		e.kind = folder
	case e.Mode&fs.ModeSymlink != 0:
		r, err := openMember(f)
		if err != nil {
			return e, err
		}
		defer r.Close()
		target, err := io.ReadAll(io.LimitReader(blamed{r, name}, maxLinkLength))
		e.kind, e.target = symlink, string(target)
		return e, err
	}
	return e, nil
}

// zipTime reads a time with no zone, which archive/zip marks as UTC, as one in zone.
func zipTime(f *zip.File, zone *time.Location) time.Time {
	t := f.Modified
	if t.Location() != time.UTC {
		return t
	}
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}

func zipName(f *zip.File, legacy encoding.Encoding) string {
	if name, ok := unicodePath(f); ok {
		return name
	}
	if f.Flags&flagUTF8 != 0 && utf8.ValidString(f.Name) || legacy == nil {
		return f.Name
	}
	name, _ := legacy.NewDecoder().String(f.Name) // It marks what it cannot read, and never fails.
	return name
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

// legacyEncoding returns what the names without the UTF-8 flag are in, judged
// together: nil for UTF-8 all the same, GBK, or the format's own code page 437.
func legacyEncoding(files []*zip.File) encoding.Encoding {
	var names strings.Builder
	for _, f := range files {
		if f.Flags&flagUTF8 == 0 {
			names.WriteString(f.Name + "\n")
		}
	}
	switch all := names.String(); {
	case utf8.ValidString(all):
		return nil
	case looksChinese(all):
		return simplifiedchinese.GBK
	}
	return charmap.CodePage437
}

// looksChinese reports whether s is GBK with a fair share of the common
// characters. Nearly any accented letter followed by another is a rare one.
func looksChinese(s string) bool {
	if text, _ := simplifiedchinese.GBK.NewDecoder().String(s); strings.ContainsRune(text, utf8.RuneError) {
		return false
	}
	pairs, common := 0, 0
	for i := 0; i+1 < len(s); i++ {
		if s[i] > 0x80 {
			if pairs++; s[i] > 0xa0 && s[i+1] > 0xa0 {
				common++
			}
			i++
		}
	}
	return common > 0 && 4*common >= pairs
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
