package media

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// tool runs a program in dir, and skips the test if it is not installed.
func tool(t *testing.T, dir, command string, more ...string) []byte {
	t.Helper()
	words := append(strings.Fields(command), more...)
	if _, err := exec.LookPath(words[0]); err != nil {
		t.Skipf("needs %s", words[0])
	}
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "TZ=UTC")
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", command, err)
	}
	return out
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	b, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// The RAW files here have a camera's layout and tags, but no sensor data.
func TestTakenAgreesWithExiftool(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	stills := shot{"2024:05:03 00:30:00", "+02:00"}.stills()
	for ext, b := range stills {
		if err := os.WriteFile(filepath.Join(dir, "built."+ext), b, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const stamp = " -frames:v 1 -c:v mpeg4 -metadata creation_time=2021-07-08T09:10:11Z "
	tool(t, dir, "ffmpeg -v error -f lavfi -i color=s=64x64 -frames:v 1 a.jpg -frames:v 1 a.png -frames:v 1 a.tiff -frames:v 1 a.webp"+
		stamp+"b.mp4"+stamp+"b.mov"+stamp+"c.mov"+stamp+"-movflags use_metadata_tags -metadata com.apple.quicktime.creationdate=2021-07-08T18:10:11+0900 d.mp4")
	tool(t, dir, "heif-enc -o a.heic a.png")
	tool(t, dir, "exiftool -q -overwrite_original -EXIF:OffsetTimeOriginal=-03:30 a.jpg a.png a.tiff a.webp a.heic", "-EXIF:DateTimeOriginal=2019:12:31 23:59:58")
	tool(t, dir, "exiftool -q -overwrite_original c.mov", "-Keys:CreationDate=2021:07:08 02:10:11-07:00")

	var files []struct{ FileName, CreationDate, SubSecDateTimeOriginal, CreateDate string }
	listing := tool(t, dir, "exiftool -q -j -api QuickTimeUTC -d %Y-%m-%dT%H:%M:%S%z -FileName -CreationDate -SubSecDateTimeOriginal -CreateDate .")
	if err := json.Unmarshal(listing, &files); err != nil || len(files) != len(stills)+9 {
		t.Fatalf("exiftool read %d files: %v", len(files), err)
	}
	for _, f := range files {
		want := f.CreateDate
		if f.CreationDate+f.SubSecDateTimeOriginal != "" {
			want = f.CreationDate + f.SubSecDateTimeOriginal
		}
		got, err := Taken(filepath.Ext(f.FileName)[1:], section(read(t, dir, f.FileName)), time.UTC)
		if err != nil || got.Format("2006-01-02T15:04:05-0700") != want {
			t.Errorf("%s: got %v, %v; exiftool says %q", f.FileName, got, err, want)
		}
	}
}

func TestAudio(t *testing.T) {
	t.Parallel()
	dir, names := t.TempDir(), []string{"a.mp3", "a.m4a", "a.flac", "a.ogg", "a.opus", "a.oga", "-write_id3v2 1 a.aiff"}
	command := "ffmpeg -v error -f lavfi -i sine=d=0.1"
	for _, name := range names {
		command += " -metadata artist=AC/DC -metadata title=晴天 -metadata album_artist=Various -metadata track=3/12 -metadata date=2003-07-31 " + name
	}
	tool(t, dir, command+" plain.wav -metadata artist=Zoë -metadata track=4 tagged.wav")
	if tags, err := Audio(section(read(t, dir, "tagged.wav")), ""); err != nil || listing(tags) != "artist=Zoë|track=4" {
		t.Errorf("a tagged WAV: %v, %v", tags, err)
	}
	for _, name := range names {
		tags, err := Audio(section(read(t, dir, name[strings.LastIndex(name, "a."):])), "")
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for tag, want := range map[string]string{"artist": "AC/DC", "Title": "晴天", "AlbumArtist": "Various", "track": "3", "tracks": "12", "year": "2003", "album": "", "composer": ""} {
			if got := tags.Get(tag).String(); got != want {
				t.Errorf("%s of %s: got %q, want %q", tag, name, got, want)
			}
		}
	}
	if tags, err := Audio(section(read(t, dir, "plain.wav")), ""); tags != nil || err != nil {
		t.Errorf("a file with no tags: %v, %v", tags, err)
	}
}
