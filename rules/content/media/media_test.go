package media

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"time"
)

func takenText(t *testing.T, ext string, b []byte, zone *time.Location) string {
	t.Helper()
	at, err := Taken(ext, section(b), zone)
	if err != nil {
		t.Fatalf("%s: %v", ext, err)
	}
	if at.IsZero() {
		return ""
	}
	return at.Format(time.RFC3339)
}

func TestTakenKeepsTheCamerasClock(t *testing.T) {
	west := time.FixedZone("", -8*3600)
	for s, want := range map[shot]string{
		{"2024:05:03 00:30:00", "+02:00"}:    "2024-05-03T00:30:00+02:00",
		{"2024:05:03 00:30:00", ""}:          "2024-05-03T00:30:00-08:00",
		{"2024:05:03 00:30:00", "   :  "}:    "2024-05-03T00:30:00-08:00",
		{"2024-05-03T00:30:00.25+05:45", ""}: "2024-05-03T00:30:00+05:45",
		{"2024/05/03 00:30", ""}:             "2024-05-03T00:30:00-08:00",
		{"1970:08:15 12:00:00", ""}:          "1970-08-15T12:00:00-08:00",
		{"0000:00:00 00:00:00", ""}:          "",
		{"    :  :     :  :  ", ""}:          "",
		{"1970:01:01 01:00:00", ""}:          "",
		{"1904:01:01 00:00:00", ""}:          "",
	} {
		for ext, b := range s.stills() {
			if got := takenText(t, ext, b, west); got != want {
				t.Errorf("%s with %q: got %q, want %q", ext, s, got, want)
			}
		}
	}
}

func TestAGarbledDateFails(t *testing.T) {
	for _, clock := range []string{"2023:02:31 10:00:00", "2011:113:02 08:00:00", "3 May 2024"} {
		for ext, b := range (shot{clock: clock}).stills() {
			if _, err := Taken(ext, section(b), time.UTC); err == nil || !strings.Contains(err.Error(), clock) {
				t.Errorf("%s with %q: got %v", ext, clock, err)
			}
		}
	}
}

func TestTakenInAnHourThatTheZoneSkips(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Skip("needs the zone database")
	}
	if got := takenText(t, "jpg", shot{clock: "2024:03:31 02:30:00"}.jpeg(), berlin); !strings.HasPrefix(got, "2024-03-31T02:30:00") {
		t.Errorf("got %s", got)
	}
}

func TestTakenOfVideosAndOtherFiles(t *testing.T) {
	utc := time.Date(2024, 5, 2, 22, 30, 0, 0, time.UTC)
	photo := shot{"2024:05:03 07:30:00", "+09:00"}.jpeg()
	for _, c := range []struct {
		name, ext string
		file      []byte
		want      string
	}{
		{"header", "mp4", movieOf(since1904(utc)), "2024-05-03T01:30:00+03:00"},
		{"header counted from 1970", "mp4", movieOf(int(utc.Unix())), "2024-05-03T01:30:00+03:00"},
		{"Apple's key", "mov", movieOf(since1904(utc), appleMeta("2024-05-02T15:30:00-0700")), "2024-05-02T15:30:00-07:00"},
		{"Canon's thumbnail", "mov", movieOf(since1904(utc), box("udta", box("CNTH", box("CNDA", photo)))), "2024-05-03T07:30:00+09:00"},
		{"1904", "mp4", movieOf(0), ""},
		{"1970", "mp4", movieOf(since1904(time.Unix(0, 0))), ""},
		{"a JPEG called png", "png", photo, "2024-05-03T07:30:00+09:00"},
		{"a JPEG called heic", "heic", photo, "2024-05-03T07:30:00+09:00"},
		{"text", "jpg", []byte("The free lunch is over"), ""},
		{"empty", "mp4", nil, ""},
	} {
		if got := takenText(t, c.ext, c.file, time.FixedZone("", 3*3600)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestCutShortGivesTheRightDateOrNone(t *testing.T) {
	want := time.Date(2024, 5, 3, 0, 30, 0, 0, time.UTC)
	for ext, b := range (shot{clock: "2024:05:03 00:30:00"}).stills() {
		for n := range b {
			if got, _ := Taken(ext, section(b[:n]), time.UTC); !got.IsZero() && !got.Equal(want) {
				t.Fatalf("%s cut at %d: %v", ext, n, got)
			}
		}
	}
	if _, err := Taken("mp4", section(movieOf(1)[:5000]), time.UTC); err == nil || !strings.Contains(err.Error(), "ends too early") {
		t.Errorf("half a video: %v", err)
	}
}

type meter struct {
	io.ReaderAt
	bytes int
}

func (m *meter) ReadAt(p []byte, at int64) (int, error) {
	m.bytes += len(p)
	return m.ReaderAt.ReadAt(p, at)
}

func TestTakenReadsLittle(t *testing.T) {
	files := shot{clock: "2024:05:03 00:30:00"}.stills()
	files["mp4"] = movieOf(since1904(time.Now()))
	for ext, b := range files {
		b = append(b, make([]byte, 1<<20)...)
		m := &meter{ReaderAt: bytes.NewReader(b)}
		if at, _ := Taken(ext, io.NewSectionReader(m, 0, int64(len(b))), time.UTC); at.IsZero() || m.bytes > 40<<10 {
			t.Errorf("%s: %v after %d bytes", ext, at, m.bytes)
		}
	}
}

func TestExif(t *testing.T) {
	tags, err := Exif("jpg", section(shot{"2024:05:03 00:30:00", "+02:00"}.jpeg()))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"Make": "Acme Optics", "model": "Test 100", "date_time_original": "2024-05-03T00:30:00+02:00", "ISO": "",
	} {
		if got := tags.Get(name).String(); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestType(t *testing.T) {
	for ext, want := range map[string]string{
		"jpg": "images", "cr3": "images", "pdf": "documents", "csv": "spreadsheets", "flac": "audio", "mov": "video",
		"tar.gz": "archives", "log.2.gz": "archives", "7z.001": "archives", "dmg": "installers", "go": "code",
		"json": "data", "log.2": "data", "xyz": "other", "2": "other", "": "other",
	} {
		if got := Type(ext); got != want {
			t.Errorf("%q: got %s, want %s", ext, got, want)
		}
	}
	for _, kind := range kinds() {
		for ext := range strings.FieldsSeq(kind[1]) {
			if Type(ext) != kind[0] {
				t.Errorf("%s is both %s and %s", ext, kind[0], Type(ext))
			}
		}
	}
}

func TestMIME(t *testing.T) {
	for content, want := range map[string]string{"%PDF-1.7\n": "application/pdf", "plain words\n": "text/plain", "\xff\xd8\xff\xe0": "image/jpeg"} {
		if got, err := MIME(strings.NewReader(content)); got != want || err != nil {
			t.Errorf("%q: got %s, %v", content, got, err)
		}
	}
}

func FuzzTags(f *testing.F) {
	for _, b := range (shot{"2024:05:03 00:30:00", "+02:00"}).stills() {
		f.Add(b)
	}
	f.Add(append(box("ftyp", []byte("isom")), box("moov", box("mvhd", make([]byte, 20)), appleMeta("2024-05-02T15:30:00-0700"))...))
	f.Add(append(box("ftyp", []byte("heic")), box("meta", be32(0), box("iinf", be32(0)), box("iloc", be32(0)))...))
	f.Add([]byte("ID3\x03\x00\x00\x00\x00\x00\x0fTIT2\x00\x00\x00\x05\x00\x00\x00Song"))
	for _, c := range taggedTracks() {
		f.Add([]byte(c[0]))
	}
	f.Fuzz(func(t *testing.T, b []byte) {
		at, err := Taken("jpg", section(b), time.UTC)
		if !at.IsZero() && (err != nil || at.Year() < 1799) {
			t.Errorf("got %v, %v", at, err)
		}
		_, _ = Exif("jpg", section(b))
		_, _ = Audio(section(b), "")
	})
}
