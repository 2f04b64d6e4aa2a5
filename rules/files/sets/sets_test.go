package sets_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"filemill/rules/files/sets"
)

// find takes a name that ends in a slash for a folder's.
func find(table sets.Table, names []string) []*sets.Set {
	return table.Find(func(yield func(string, bool) bool) {
		for _, name := range names {
			if !yield(strings.CutSuffix(name, "/")) {
				return
			}
		}
	}, nil)
}

func TestFind(t *testing.T) {
	long := strings.Repeat("é", 46) // All that Takeout keeps of a name.
	for _, c := range []struct{ sidecars, folder, asX string }{
		{"", "a.html a_files/ b.htm b-Dateien/ c_files/ d.html d_files", "x.html x_files | x.htm x-Dateien"},
		{"", "a.7z.002 a.7z.001 a.7z a.txt", "x.7z.001 x.7z.002"},
		{"", "v1.2.part10.rar v1.2.part9.rar v1.2.sfv", "x.part9.rar x.part10.rar x.sfv"},
		{"", "a.z01 a.zip b.rar b.r00 b.r01", "x.zip x.z01 | x.rar x.r00 x.r01"},
		{"", "a.jpg a.txt a.part1.rar a.part2.rar a.sfv", "x.part1.rar x.part2.rar x.sfv"},
		{"", "a.pdf a.txt a.md5", ""},
		{"", "a.img.aa a.img.ab a.img.ai", "x.img.aa x.img.ab x.img.ai"},
		{"", "a.tar.00 a.tar.01", "x.tar.00 x.tar.01"},
		{"", "a.tar.gz a.tar.xz notes.txt.aa notes.txt.ab", ""},
		{"", "a.tar.gz.001 a.tar.gz.002 a.tar.gz.sha256", "x.tar.gz.001 x.tar.gz.002 x.tar.gz.sha256"},
		{"", "a.iso.sha256.asc a.iso a.iso.sha256 a.asc", "x.iso x.iso.sha256 x.iso.sha256.asc"},
		{"", "a.xmp a.CR2 a.jpg a.jpg.xmp a.txt", "x.jpg x.CR2 x.xmp x.jpg.xmp"},
		{"", "a.MOV a.HEIC a.AAE IMG_1.JPG IMG_1.MP4", "x.JPG x.MP4 | x.HEIC x.MOV x.AAE"},
		{"", "a.jpg a.jpg.supplemental-metad.json a(1).jpg a.jpg(1).json a.json", "x.jpg x.jpg.supplemental-metad.json | x.jpg x.jpg.json"},
		{"", "a.jpg a.2.xmp a.jpg.3.json a.jpg.suppl.2.json b.jpg b.2.jpg b.2.xmp b.2024.xmp", "x.jpg x.2.xmp x.jpg.3.json x.jpg.suppl.2.json | x.jpg x.xmp"},
		{"", long + "x.jpg " + long + "x-edited.jpg " + long + ".json " + long + "y(1).png " + long + "(1).json", "x.jpg x.jpg.json | x.png x.png.json"},
		{"", long[4:] + ".jpg " + long[4:] + ".j.json", "x.jpg x.jpg.json"},
		{"", long + "x.jpg " + long + "y.jpg " + long + ".json", ""},
		{"", "a.mp3 a.flac a.lrc b.m4a b.de.lrc c.txt c.lrc", "x.mp3 x.flac x.lrc | x.m4a x.de.lrc"},
		{"", "a.mkv a.en.forced.srt a.pt-BR.srt a.S01E02.srt", "x.mkv x.pt-BR.srt x.en.forced.srt"},
		{"", "IMG_0003.JPG IMG_0003.CR2 IMG_0003.WAV IMG_0004.WAV song.jpg song.wav song.lrc", "x.JPG x.CR2 x.WAV | x.wav x.lrc"},
		{"", "a a.supplemental-metadata.json b b.json c(1) c.supplemental-metadata(1).json d d.s.json", "x x.supplemental-metadata.json | x x.json"},
		{"", "a.flac a.cue a.lrc b.bin b.cue c.ape c.ape.cue d.pdf d.cue e.jpg e.xmp", "a.flac a.cue a.lrc | b.bin b.cue | c.ape c.ape.cue | x.jpg x.xmp"},
		{"", "a.7z.001 a.7z.002.crdownload", "x.7z.001 x.7z.002"},
		{"", "film.mp4 film.jpg logo.png logo.jpg app.log app.log.001 app.log.002 lone.xmp a.7z.001 b.pdf b.srt", ""},
		{"", "IMG_1.JPG IMG_1.HEIC IMG_1.MOV", "x.HEIC x.MOV"},
		{"", "IMG_0002.JPG IMG_0002.AAE IMG_O0002.AAE IMG_O0002.2.AAE IMG_O0003.AAE a.heic a.O.aae", "x.JPG x.AAE x.O.AAE x.O.2.AAE | x.heic x.O.aae"},
		{"", "a.jpg a.jpg.supplemental-metadata_2.json a.jpg_3.json a_2.json", "x.jpg x.jpg_3.json x.jpg.supplemental-metadata_2.json"},
		{"", long + "x.jpg " + long + ".json " + long + "_2.json", "x.jpg x.jpg.json x.jpg.2.json"},
		{"", "a.db a.db-wal a.db-shm a.txt b.sqlite b.sqlite-journal c.db-wal", "x.db x.db-shm x.db-wal | x.sqlite x.sqlite-journal"},
		{"", "a.dbf a.shp a.shx a.prj a.cpg a.shp.xml a.xml b.dbf b.prj c.dbf c.md5", "x.shp x.cpg x.dbf x.prj x.shx x.shp.xml | x.dbf x.md5"},
		{"", "a.exe a-1.bin a-2.bin a.bin a-2024.bin b-1.bin b-1.bin.md5", "x.exe x-1.bin x-2.bin | x.bin x.bin.md5"},
		{"", "a.exe a-1.bin.part", "x.exe x-1.bin"},
		{"*.TXT", "a.pdf a.txt b.jpg b.xmp", "x.pdf x.txt | x.jpg x.xmp"},
		{"none", "a.html a_files/ a.jpg a.cr2 a.xmp a.z01 a.zip", ""},
		{"none xmp", "a.jpg a.jpg.xmp a.cr2", "x.jpg x.jpg.xmp"},
	} {
		names := strings.Fields(c.folder)
		for range 2 {
			var got []string
			for _, set := range find(sets.Table{}.With(strings.Fields(c.sidecars)...), names) {
				got = append(got, strings.Join(set.Names("x", nil), " "))
			}
			want := strings.Split(c.asX, " | ")
			slices.Sort(got)
			if slices.Sort(want); strings.Join(got, " | ") != strings.Join(want, " | ") {
				t.Errorf("%q: got %q, want %q", names, got, want)
			}
			slices.Reverse(names)
		}
	}
}

func TestCueSheets(t *testing.T) {
	const folder = "x.cue|x.mp3|01 a.flac|01 a.lrc|02.flac|02.jpg|Björk.wav|Bjarne.wav|v1.2.bin"
	for text, want := range map[string]string{
		"REM FILE \"x.mp3\"\r\nFILE \"01 a.flac\" WAVE\r\n  file 02.flac WAVE\r\n": "02.flac|01 a.flac|x.cue|01 a.lrc",
		"\ufeffFILE \"C:\\Rips\\01 A.WAV\" WAVE":                                   "01 a.flac|x.cue|01 a.lrc",
		"FILE \"Bj\xf6rk.wav\" WAVE":                                               "Björk.wav|x.cue",
		"\xff\xfeF\x00I\x00L\x00E\x00 \x000\x002\x00.\x00w\x00 \x00":               "02.flac|x.cue",
		"FILE \"v1.2.bin\" BINARY":                                                 "v1.2.bin|x.cue",
		"FILE \"gone.wav\" WAVE":                                                   "x.mp3|x.cue",
	} {
		entries := func(yield func(string, bool) bool) {
			strings.SplitSeq(folder, "|")(func(name string) bool { return yield(name, false) })
		}
		var got []string
		for _, set := range (sets.Table{}).Find(entries, func(string) string { return text }) {
			if set.KeepsNames() {
				got = append(got, set.Names("other", nil)...)
			}
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %s", text, got, want)
		}
	}
}

func TestFilesAloneCostNoMemory(t *testing.T) {
	names := make([]string, 10_000)
	for i := range names {
		names[i] = fmt.Sprintf("IMG_%d.%s", i, []string{"JPG", "pdf", "json", "zip"}[i%4])
	}
	if allocs := testing.AllocsPerRun(1, func() { find(sets.Table{}, names) }); allocs > 20 {
		t.Errorf("%v allocations", allocs)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("a.jpg|a.CR2|a.jpg(1).json|a(1).jpg|a.html|a_files/|a.zip|a.z01|a.z02.part|a.mkv|a.en.srt|a.md5|b.cue|b.wav|b.cue.md5")
	f.Add("IMG_2.JPG|IMG_O2.AAE|IMG_O2.2.AAE|IMG_2.O.AAE|a.exe|a-1.bin|a.db|a.db-wal|a.shp|a.shp.xml")
	f.Fuzz(func(t *testing.T, folder string) {
		names := slices.DeleteFunc(slices.Compact(slices.Sorted(strings.SplitSeq(folder, "|"))), func(name string) bool { return name == "" || name == "/" })
		for _, set := range find(sets.Table{}, names) {
			for i, name := range set.Names(set.Stem, nil) {
				m := set.Members[i]
				if name != m.Name && !m.Unfinished && !m.IsRecord || slices.ContainsFunc(m.Describes, func(j int) bool { return j >= i }) {
					t.Fatalf("%q: under its own stem, %+v is %q", names, m, name)
				}
			}
		}
	})
}

func BenchmarkFindAmongFilesAlone(b *testing.B) {
	names := make([]string, 100_000)
	for i := range names {
		names[i] = fmt.Sprintf("file_%06d.%s", i, []string{"jpg", "pdf", "json", "zip", "txt", "csv", "png", "mp4"}[i%8])
	}
	b.Run("with videos", func(b *testing.B) {
		for b.Loop() {
			find(sets.Table{}, names)
		}
	})
	names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "mp4") })
	b.Run("without", func(b *testing.B) {
		for b.Loop() {
			find(sets.Table{}, names)
		}
	})
}

func TestNeighboursDoNotDependOnTheOrderOfAFolder(t *testing.T) {
	for _, names := range [][]string{{"a.JPG", "a.jpg"}, {"a.jpg", "a.JPG"}} {
		var endings sets.Endings
		for _, name := range names {
			endings.Add(name)
		}
		got := endings.Joined([]string{"a.cr2"}, nil, func(name string) bool { return slices.Contains(names, name) })
		if want := []string{"a.JPG", "a.jpg"}; !slices.Equal(got, want) {
			t.Errorf("among %v: got %v, want %v", names, got, want)
		}
	}
}
