package archive

import (
	"bytes"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestNamed(t *testing.T) {
	for filename, want := range map[string]string{
		"a.zip": "a.zip", "a.TAR.gz": "a.TAR.gz", "a.7z": "a.7z",
		"a.7z.001": "a.7z a.7z.002 a.7z.102", "a.tar.gz.001": "a.tar.gz a.tar.gz.002 a.tar.gz.102",
		"a.part1.rar": "a.rar a.part2.rar a.part102.rar", "A.Part01.RAR": "A.RAR A.Part02.RAR A.Part102.RAR",
		"a.rar": "a.rar a.r00 a.s00", "A.RAR": "A.RAR A.R00 A.S00",
		"a.7z.002": "later", "a.part10.rar": "later", "a.r00": "later", "a.z01": "later",
		"a.001": "", "a.log.002": "", "a.gz": "", "tar.gz": "", "zip": "", ".rar": "", "a.s01": "",
	} {
		got := ""
		switch name, ok := Named(filename); {
		case name.Later:
			got = "later"
		case ok && name.Volume != nil:
			got = name.Whole + " " + name.Volume(1) + " " + name.Volume(101)
		case ok:
			got = name.Whole
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", filename, got, want)
		}
	}
}

func sevenZip(t *testing.T, dir string, args ...string) {
	if _, err := exec.LookPath("7zz"); err != nil {
		t.Skip("needs 7zz")
	}
	cmd := exec.CommandContext(t.Context(), "7zz", args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

var sample = map[string]string{"a.txt": strings.Repeat("content ", 50), "empty": "", "报告": "2"}

// sevenOf packs sample with 7-Zip.
func sevenOf(t *testing.T, options string) []byte {
	dir := t.TempDir()
	for name, text := range sample {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sevenZip(t, dir, append([]string{"a", "x.7z"}, strings.Fields(options)...)...)
	data, err := os.ReadFile(filepath.Join(dir, "x.7z"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestSevenZip(t *testing.T) {
	for _, options := range []string{"", "-mx0", "-ms=off", "-m0=lzma", "-m0=ppmd", "-m0=bzip2", "-mf=bcj2"} {
		if got, err := unpack(t, sevenOf(t, options), false); err != nil || !maps.Equal(got, sample) {
			t.Errorf("%s: got %q, %v", options, got, err)
		}
	}
	for _, options := range []string{"-pa", "-pa -mhe", "-pa -mx0"} {
		if _, err := unpack(t, sevenOf(t, options), false); err == nil || !strings.Contains(err.Error(), "is encrypted") {
			t.Errorf("%s: %v", options, err)
		}
	}
	flipped := bytes.Replace(sevenOf(t, "-mx0"), []byte("content"), []byte("contend"), 1)
	if _, err := unpack(t, flipped, false); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("with a wrong byte: %v", err)
	}
}

func TestCutInPieces(t *testing.T) {
	for name, pack := range map[string]func(*testing.T) []byte{
		"zip": func(*testing.T) []byte { return zipNamed("a", "b", "c") },
		"tgz": func(*testing.T) []byte { return gzipped(tarOf("a", "b", "c")) },
		"rar": func(*testing.T) []byte { return rar5(0, 1, whole("a", "1"), whole("b", "2"), whole("c", "3")) },
		"7z":  func(t *testing.T) []byte { return sevenOf(t, "") },
	} {
		t.Run(name, func(t *testing.T) {
			data := pack(t)
			want, _ := unpack(t, data, false)
			pieces := slices.Collect(slices.Chunk(data, len(data)/3+1))
			if got, err := unpackAll(t, volumesOf("x.004", pieces...), Options{}); err != nil || len(got) != 3 || !maps.Equal(got, want) {
				t.Errorf("got %q, %v", got, err)
			}
			if _, err := unpackAll(t, volumesOf("x.003", pieces[:2]...), Options{}); err == nil || !strings.Contains(err.Error(), `"x.003" is missing`) {
				t.Errorf("without the last: %v", err)
			}
		})
	}
}

func TestASpannedZipIsNamed(t *testing.T) {
	last := zipNamed("a")
	last[len(last)-18] = 2 // the number of its disk
	if _, err := unpack(t, last, false); err == nil || !strings.Contains(err.Error(), ".z01") {
		t.Error(err)
	}
}
