package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// zipOf stores each member with its number as content, and its header as given.
func zipOf(headers ...zip.FileHeader) []byte {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for i, h := range headers {
		content := []byte{'1' + byte(i)}
		h.CRC32, h.CompressedSize64, h.UncompressedSize64 = crc32.ChecksumIEEE(content), 1, max(h.UncompressedSize64, 1)
		w, _ := z.CreateRaw(&h)
		_, _ = w.Write(content)
	}
	_ = z.Close()
	return b.Bytes()
}

func zipNamed(names ...string) []byte {
	var headers []zip.FileHeader
	for _, name := range names {
		headers = append(headers, zip.FileHeader{Name: name})
	}
	return zipOf(headers...)
}

// tarOf takes "name", "link -> target" and "link = target".
func tarOf(members ...string) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for i, m := range members {
		if name, target, ok := strings.Cut(m, " -> "); ok {
			_ = w.WriteHeader(&tar.Header{Name: name, Linkname: target, Typeflag: tar.TypeSymlink})
		} else if name, target, ok := strings.Cut(m, " = "); ok {
			_ = w.WriteHeader(&tar.Header{Name: name, Linkname: target, Typeflag: tar.TypeLink})
		} else {
			_ = w.WriteHeader(&tar.Header{Name: m, Size: 1})
			_, _ = w.Write([]byte{'1' + byte(i)})
		}
	}
	_ = w.Close()
	return b.Bytes()
}

func packed(data []byte, with func(io.Writer) (io.WriteCloser, error)) []byte {
	var b bytes.Buffer
	w, _ := with(&b)
	_, _ = w.Write(data)
	_ = w.Close()
	return b.Bytes()
}

func gzipped(data []byte) []byte {
	return packed(data, func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil })
}

// unpack returns each file's content by its path.
func unpack(t *testing.T, data []byte, foldsCase bool) (map[string]string, error) {
	return unpackAll(t, volumesOf("", data), Options{FoldsCase: foldsCase})
}

func volumesOf(next string, files ...[]byte) Volumes {
	v := Volumes{Next: next}
	for _, data := range files {
		v.Files = append(v.Files, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	}
	return v
}

// unpackAll is unpack for volumes. A link is given as "-> target".
func unpackAll(t *testing.T, f Volumes, o Options) (map[string]string, error) {
	o.Zone, o.Encoding = time.UTC, "gbk"
	a, err := List(t.Context(), f, o)
	if err != nil {
		return nil, err
	}
	contents, files := map[int][]byte{}, map[string]string{}
	var mu sync.Mutex
	err = Read(t.Context(), f, "gbk", func(n int, r io.Reader) (err error) {
		mu.Lock()
		defer mu.Unlock()
		contents[n], err = io.ReadAll(r)
		return err
	})
	for _, file := range a.Files {
		if _, twice := files[file.Path]; twice || !filepath.IsLocal(file.Path) {
			t.Errorf("the path %q is handed out", file.Path)
		}
		if files[file.Path] = string(contents[file.Content]); file.Link != "" {
			files[file.Path] = "-> " + file.Link
		}
	}
	return files, err
}

func TestUnpacks(t *testing.T) {
	plain, both := tarOf("./a.txt", "b/c.txt"), map[string]string{"a.txt": "1", "b/c.txt": "2"}
	const gbk = "\xb1\xa8\xb8\xe6.txt"
	unicodePath := slices.Concat([]byte("up\x0f\x00\x01"), binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE([]byte("__.txt"))), []byte("报告.txt"))
	for name, c := range map[string]struct {
		data []byte
		want map[string]string
	}{
		"tar":              {plain, both},
		"gz":               {gzipped(plain), both},
		"padded gz":        {append(gzipped(plain), make([]byte, 512)...), both},
		"zst":              {packed(plain, func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) }), both},
		"xz":               {packed(plain, func(w io.Writer) (io.WriteCloser, error) { return xz.NewWriter(w) }), both},
		"backslashes":      {zipNamed("a.txt", `b\c.txt`), both},
		"empty zip":        {zipOf(), nil},
		"UTF-8":            {zipNamed("报告.txt"), map[string]string{"报告.txt": "1"}},
		"flag and GBK":     {zipOf(zip.FileHeader{Name: "目录.txt", Flags: flagUTF8}, zip.FileHeader{Name: gbk}), map[string]string{"目录.txt": "1", "报告.txt": "2"}},
		"Unicode path":     {zipOf(zip.FileHeader{Name: "__.txt", Extra: unicodePath}), map[string]string{"报告.txt": "1"}},
		"UTF-8 by chance":  {zipNamed("\xc4\xbf\xc2\xbc", gbk), map[string]string{"目录": "1", "报告.txt": "2"}},
		"half a backslash": {zipNamed("\x95\\a", "\x95\\"), map[string]string{"昞a": "1", "昞": "2"}},
		"GBK in a tar":     {tarOf(gbk, "é", "l -> "+gbk), map[string]string{"报告.txt": "1", "é": "2", "l": "1"}},
		"twice":            {zipNamed("a.txt", "a.txt", "a_2.txt", "a.txt"), map[string]string{"a_3.txt": "1", "a_4.txt": "2", "a_2.txt": "3", "a.txt": "4"}},
		"file and dir":     {tarOf("a", "a/b"), map[string]string{"a_2": "1", "a/b": "2"}},
		"links":            {tarOf("d/l -> ../a", "a", "h = a", "loop -> loop"), map[string]string{"a": "2", "d/l": "2", "h": "2"}},
	} {
		if got, err := unpack(t, c.data, false); err != nil || !maps.Equal(got, c.want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestBzip2(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), "bzip2")
	cmd.Stdin = bytes.NewReader(tarOf("a"))
	data, err := cmd.Output()
	if err != nil {
		t.Skip("needs bzip2")
	}
	if got, err := unpack(t, data, false); got["a"] != "1" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNamesThatDifferInCase(t *testing.T) {
	if got, err := unpack(t, zipNamed("README", "readme"), true); !maps.Equal(got, map[string]string{"README_2": "1", "readme": "2"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRefuses(t *testing.T) {
	var huge bytes.Buffer
	_ = tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "a", Size: 1 << 40})
	flipped, badSum := zipNamed("a"), gzipped(tarOf("a"))
	flipped[31]++
	badSum[len(badSum)-6]++
	for _, c := range []struct {
		data []byte
		want string
	}{
		{zipNamed("fine", "../x"), "outside the folder"},
		{zipNamed(`a\..\..\x`), "outside the folder"},
		{zipNamed(`C:\x`), "outside the folder"},
		{tarOf("/tmp/x"), "outside the folder"},
		{tarOf("l -> /tmp", "l/x"), "points outside"},
		{tarOf("d/l -> ../../x"), "points outside"},
		{tarOf("h = ../x"), "points outside"},
		{zipNamed(strings.Repeat("n", 256)), "too long"},
		{zipOf(zip.FileHeader{Name: "a", Flags: flagEncrypted}), "encrypted"},
		{zipOf(zip.FileHeader{Name: "a", Method: 9}), "method 9"},
		{zipOf(zip.FileHeader{Name: "a", UncompressedSize64: 1 << 30}), "more than 256 MB"},
		{huge.Bytes(), "more than 256 MB"},
		{zipOf(make([]zip.FileHeader, maxEntries+1)...), "limit of 200000 entries"},
		{flipped, `"a": the archive is damaged`},
		{badSum, "damaged"},
		{zipNamed("a")[:40], "cut short"},
		{gzipped(tarOf("a"))[:40], "cut short"},
		{tarOf("a", "b")[:1024], "cut short"},
		{gzipped(nil), "cut short"},
		{[]byte("<html>Not found</html>"), "no zip, 7z, rar or tar"},
		{nil, "cut short"},
	} {
		if _, err := unpack(t, c.data, false); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(zipNamed("a", "a", "\xb1\xa8/b"))
	f.Add(tarOf("a", "l -> a", "a/b"))
	f.Add(rar5(0, 1, whole("a", "1"), piece{name: "l", link: "a"}))
	f.Add(rar4(0, 1, whole("a", "1")))
	f.Add([]byte(sevenZipMagic + strings.Repeat("\x00", 26)))
	f.Fuzz(func(t *testing.T, data []byte) { _, _ = unpack(t, data, true) })
}

func TestLeftOutCountsWhatIsNotUnpacked(t *testing.T) {
	var pipe bytes.Buffer
	w := tar.NewWriter(&pipe)
	_ = w.WriteHeader(&tar.Header{Name: "pipe", Typeflag: tar.TypeFifo})
	_ = w.Close()
	for want, data := range [][]byte{tarOf("a", "a", "l -> a"), pipe.Bytes(), tarOf("d/a", "folder -> d", "nothing -> x")} {
		a, err := List(t.Context(), volumesOf("", data), Options{Zone: time.UTC})
		if err != nil || a.LeftOut != want || len(a.Notes) != max(1, want) {
			t.Errorf("want %d left out: %+v, %v", want, a, err)
		}
	}
}

func TestNamesNeedTheirEncoding(t *testing.T) {
	for _, data := range [][]byte{zipNamed("a", "\x9abung"), tarOf("\x9abung")} {
		f := volumesOf("", data)
		if _, err := List(t.Context(), f, Options{Zone: time.UTC}); err == nil || !strings.Contains(err.Error(), `"\x9abung" is not UTF-8; set encoding`) {
			t.Errorf("with no encoding: %v", err)
		}
		if a, err := List(t.Context(), f, Options{Zone: time.UTC, Encoding: "cp437"}); err != nil || a.Files[len(a.Files)-1].Path != "Übung" {
			t.Errorf("in cp437: %v, %v", a, err)
		}
	}
}

func TestWorkSideBySideFailsAsInOrder(t *testing.T) {
	for _, firstBad := range []int{0, 31, 32, 500, 999, 1000} {
		work, done := make([]func() error, 1000), make([]bool, 1000)
		for i := range work {
			work[i] = func() error {
				if done[i] = true; i >= firstBad {
					return fmt.Errorf("%d", i)
				}
				return nil
			}
		}
		err := sideBySide(t.Context(), work)
		if (err == nil) != (firstBad == len(work)) || err != nil && err.Error() != fmt.Sprint(firstBad) || slices.Contains(done[:firstBad], false) {
			t.Errorf("with faults from %d on: %v", firstBad, err)
		}
	}
}
