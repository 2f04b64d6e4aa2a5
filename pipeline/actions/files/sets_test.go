package files_test

import (
	"strings"
	"testing"

	"filemill/internal/jobtest"
)

const deep = "recursive: true\n"

func TestSetsMove(t *testing.T) {
	page := files{"in/A b.html": "p", "in/A b_files/c/X.png": "i"}
	jobtest.Run(t, []jobtest.Case{
		{Name: "a page and its folder", Job: deep + `steps: [{use: downloads}]`, Files: page,
			Changes: files{"in/A b.html": gone, "in/A b_files/c/X.png": gone, "in/documents/A b.html": "p", "in/documents/A b_files/c/X.png": "i"},
			Then: &jobtest.Case{Files: files{"in/A b.html": "q", "in/A b_files/y.png": "j"},
				Changes: files{"in/A b.html": gone, "in/A b_files/y.png": gone, "in/documents/A b_2/A b.html": "q", "in/documents/A b_2/A b_files/y.png": "j"}}},
		{Name: "a page keeps its name", Job: deep + `steps: [{use: clean-names}]`, Files: page, Notes: []string{"in_set in/A b.html: keeps its name"}},
		{Name: "a page is copied, then trashed", Job: `steps: [{copy: ../out/}, trash]`, Files: page,
			Changes: files{"in/A b.html": gone, "in/A b_files/c/X.png": gone, "out/A b.html": "p", "out/A b_files/c/X.png": "i"}},
		{Name: "a numbered copy is found again", Job: `steps: [{copy: ../out/}]`, Files: files{"in/a.jpg": "1", "in/a.xmp": "2", "out/a.jpg": "1", "out/a.xmp": "x", "out/a_2.xmp": "y"},
			Changes: files{"out/a_3.jpg": "1", "out/a_3.xmp": "2"}},
		{Name: "volumes take one number", Job: `steps: [{rename: "../{type}/{slug(name)}"}]`, Files: files{"in/A b.7z.001": "1", "in/A b.7z.002": "2", "archives/a-b.7z.002": "x"},
			Changes: files{"in/A b.7z.001": gone, "in/A b.7z.002": gone, "archives/a-b_2.7z.001": "1", "archives/a-b_2.7z.002": "2"}},
		{Name: "subtitles keep their tags", Job: `steps: [{use: clean-names}]`, Files: files{"in/A B.MKV": "1", "in/A B.en.forced.srt": "2"},
			Changes: files{"in/A B.MKV": gone, "in/A B.en.forced.srt": gone, "in/a-b.mkv": "1", "in/a-b.en.forced.srt": "2"}},
		{Name: "a Live Photo has one seq", Job: `steps: [{rename: "x{seq}"}]`, Files: files{"in/a.HEIC": "1", "in/a.MOV": "2", "in/b.png": "3"},
			Changes: files{"in/a.HEIC": gone, "in/a.MOV": gone, "in/b.png": gone, "in/x1.HEIC": "1", "in/x1.MOV": "2", "in/x2.png": "3"}},
		{Name: "stop holds for what went along", Job: `steps: [{rename: ../out/, when: ext == "jpg", stop: true}, {rename: ../rest/}]`, Files: files{"in/a.jpg": "1", "in/a.cr2": "2"},
			Changes: files{"in/a.jpg": gone, "in/a.cr2": gone, "out/a.jpg": "1", "out/a.cr2": "2"}},
		{Name: "none", Job: "sidecars: none\n" + `steps: [{rename: "{ext}/"}]`, Files: files{"in/a.jpg": "1", "in/a.cr2": "2"},
			Changes: files{"in/a.jpg": gone, "in/a.cr2": gone, "in/jpg/a.jpg": "1", "in/cr2/a.cr2": "2"}},
		{Name: "a failing member holds the set", Job: `steps: [{rename: ../out/}, {fail: bad, when: ext == "xmp"}]`, Files: files{"in/a.jpg": "1", "in/a.xmp": "2"},
			Notes: []string{"in_set in/a.jpg", "failed_check in/a.xmp"}},
		{Name: "on_error moves the set", Job: `steps: [{fail: bad, when: ext == "jpg"}, {rename: ../out/}]` + "\non_error: [{rename: ../bad/}]", Files: files{"in/a.jpg": "1", "in/a.cr2": "2"},
			Changes: files{"in/a.jpg": gone, "in/a.cr2": gone, "bad/a.jpg": "1", "bad/a.cr2": "2"}, Notes: []string{"in_set in/a.cr2", "failed_check in/a.jpg"}},
		{Name: "a volume that is still arriving", Job: `steps: [{rename: ../out/}]`, Files: files{"in/a.7z.001": "1", "in/a.7z.002.crdownload": "2"}},
		{Name: "a member is not compressed", Job: `steps: [compress]`, Files: files{"in/a.sql": "1", "in/a.sql.md5": "2"}, Notes: []string{"in_set in/a.sql"}},
	})
}

// shot returns a picture whose EXIF says that it was taken at a time such as "2024:05:11 10:00:00". more tells it from others.
func shot(at, more string) string {
	return "II*\x00\x08\x00\x00\x00" + "\x01\x00\x69\x87\x04\x00\x01\x00\x00\x00\x1a\x00\x00\x00\x00\x00\x00\x00" +
		"\x01\x00\x03\x90\x02\x00\x14\x00\x00\x00\x2c\x00\x00\x00\x00\x00\x00\x00" + at + "\x00" + more
}

func TestStrangersFormNoSet(t *testing.T) {
	const library, move = `steps: [{copy: {pattern: ../out/, against: ../out}}]`, `steps: [{rename: ../out/}]`
	jpeg, raw, later := shot("2024:05:11 10:00:00", "j"), shot("2024:05:11 10:00:00", "r"), shot("2024:05:20 10:00:00", "r")
	jobtest.Run(t, []jobtest.Case{
		{Name: "a Live Photo beside a JPEG", Job: library, Files: files{"out/IMG_1.JPG": "1", "in/IMG_1.HEIC": "2", "in/IMG_1.MOV": "3"},
			Changes: files{"out/IMG_1_2.HEIC": "2", "out/IMG_1_2.MOV": "3"}},
		{Name: "a JPEG beside a Live Photo", Job: library, Files: files{"in/IMG_1.JPG": "1", "out/IMG_1.HEIC": "2", "out/IMG_1.MOV": "3"}, Changes: files{"out/IMG_1_2.JPG": "1"}},
		{Name: "another shot's RAW", Job: library, Files: files{"out/a.jpg": jpeg, "in/a.cr2": later}, Changes: files{"out/a_2.cr2": later}},
		{Name: "its own RAW", Job: library, Files: files{"out/a.jpg": jpeg, "in/a.cr2": raw}, Changes: files{"out/a.cr2": raw}},
		{Name: "in one run", Job: deep + library, Files: files{"out/x": "x", "in/1/a.jpg": jpeg, "in/2/a.cr2": later}, Changes: files{"out/a.jpg": jpeg, "out/a_2.cr2": later}},
		{Name: "under a number", Job: move, Files: files{"out/a.jpg": "1", "out/a_2.mov": "2", "in/a.jpg": "3"}, Changes: files{"in/a.jpg": gone, "out/a_3.jpg": "3"}},
		{Name: "by a sidecar", Job: move, Files: files{"out/a.mkv": "1", "out/a.en.srt": "2", "in/a.avi": "3"}, Changes: files{"in/a.avi": gone, "out/a_2.avi": "3"}},
		{Name: "by one pattern", Job: `steps: [{rename: "{date}"}]`, Files: files{"in/a.jpg": "1", "in/b.mov": "2"},
			Changes: files{"in/a.jpg": gone, "in/b.mov": gone, "in/2026-03-01.jpg": "1", "in/2026-03-01_2.mov": "2"}},
		{Name: "a numbered one comes again", Job: `steps: [{rename: {pattern: ../out/, on_conflict: dedupe}}]`, Files: files{"out/a.jpg": "1", "out/a_2.mov": "2", "in/a.mov": "2"},
			Changes: files{"in/a.mov": gone}},
		{Name: "skip", Job: `steps: [{rename: {pattern: ../out/, on_conflict: skip}}]`, Files: files{"out/a.jpg": "1", "in/a.mov": "2"},
			Notes: []string{"conflict in/a.mov: as a.mov, it would form a set with out/a.jpg"}},
		{Name: "neighbours stay so", Job: `steps: [{copy: ../out/}]`, Files: files{"in/a.jpg": "1", "in/a.heic": "2", "in/a.mov": "3"},
			Changes: files{"out/a.jpg": "1", "out/a.heic": "2", "out/a.mov": "3"}},
		{Name: "late subtitles and mere namesakes", Job: move, Files: files{"out/a.mkv": "1", "out/b.png": "2", "in/a.srt": "3", "in/b.jpg": "4"},
			Changes: files{"in/a.srt": gone, "in/b.jpg": gone, "out/a.srt": "3", "out/b.jpg": "4"}},
	})
}

func TestSidecarsOfPhonesAndTakeout(t *testing.T) {
	const record = `{"title": "it's", "photoTakenTime": {"timestamp": "1696507200"}}`
	long := strings.Repeat("x", 46)
	jobtest.Run(t, []jobtest.Case{
		{Name: "a record with a name that is cut gives the date", Job: `steps: [{copy: "../{taken:%Y}/", when: ext == "jpg"}]`,
			Files:   files{"in/" + long + "y.jpg": "1", "in/" + long + "y-edited.jpg": "2", "in/" + long + ".json": record},
			Changes: files{"2023/" + long + "y.jpg": "1", "2023/" + long + "y-edited.jpg": "2", "2023/" + long + "y.jpg.json": record}},
		{Name: "the original's edits keep their form", Job: `steps: [{copy: ../out/}]`, Files: files{"in/IMG_2.JPG": "1", "in/IMG_O2.AAE": "2", "out/IMG_2.JPG": "3"},
			Changes: files{"out/IMG_2_2.JPG": "1", "out/IMG_O2_2.AAE": "2"}},
	})
}

func TestCueSheets(t *testing.T) {
	const sheet = "FILE \"1.wav\" WAVE\nFILE \"2.wav\" WAVE\n"
	rip := files{"in/Live.cue": sheet, "in/1.flac": "1", "in/2.flac": "2"}
	movedTo := func(dir string) files {
		return files{"in/Live.cue": gone, "in/1.flac": gone, "in/2.flac": gone, dir + "Live.cue": sheet, dir + "1.flac": "1", dir + "2.flac": "2"}
	}
	copied := files{"out/Live.cue": sheet, "out/1.flac": "1", "out/2.flac": "2"}
	jobtest.Run(t, []jobtest.Case{
		{Name: "all keep their names", Job: "include: '2.*'\n" + `steps: [{rename: "../out/x{name}"}]`, Files: rip, Changes: movedTo("out/"), Notes: []string{"in_set in/2.flac: keeps its name"}},
		{Name: "a name is taken", Job: deep + `steps: [{use: downloads}]`, Files: rip, Changes: movedTo("in/audio/"),
			Then: &jobtest.Case{Files: files{"in/Live.cue": sheet, "in/1.flac": "3"},
				Changes: files{"in/Live.cue": gone, "in/1.flac": gone, "in/audio/1_2/Live.cue": sheet, "in/audio/1_2/1.flac": "3"}}},
		{Name: "it comes again", Job: `steps: [{use: downloads}]`, Files: rip, Changes: movedTo("in/audio/"),
			Then: &jobtest.Case{Files: rip, Changes: files{"in/Live.cue": gone, "in/1.flac": gone, "in/2.flac": gone}}},
		{Name: "copied", Job: "include: '*.flac'\n" + `steps: [{copy: ../out/}]`, Files: rip, Changes: copied},
		{Name: "copied into a library", Job: `steps: [{copy: {pattern: ../out/, against: ../out}}]`, Files: rip, Changes: copied},
		{Name: "a track is no duplicate", Job: `steps: [dedupe]`, Files: files{"in/Live.cue": sheet, "in/0.flac": "1", "in/1.flac": "1", "in/2.flac": "1"}, Changes: files{"in/0.flac": gone}},
		{Name: "the sheet goes with its last file", Job: "include: '*.flac'\nsteps: [trash]", Files: rip, Changes: files{"in/Live.cue": gone, "in/1.flac": gone, "in/2.flac": gone}},
		{Name: "a track is still arriving", Job: `steps: [{rename: ../out/}]`, Files: files{"in/Live.cue": sheet, "in/1.flac": "1", "in/2.flac.part": "2"}},
	})
}

func TestSetsGo(t *testing.T) {
	jobtest.Run(t, []jobtest.Case{
		{Name: "a JPEG takes no RAW", Job: "include: '*.jpg'\nsteps: [trash]", Files: files{"in/a.jpg": "1", "in/a.cr2": "2", "in/a.xmp": "3", "in/a.jpg.json": "4", "in/b.jpg": "5", "in/b.xmp": "6"},
			Changes: files{"in/a.jpg": gone, "in/a.jpg.json": gone, "in/b.jpg": gone, "in/b.xmp": gone}},
		{Name: "volumes go all or none", Job: `steps: [{trash: true, when: size > 1}]`, Files: files{"in/a.zip": "1", "in/a.z01": "22"}, Notes: []string{"in_set in/a.z01"}},
		{Name: "an unpacked archive takes its checksum", Job: `steps: [unpack, trash]`, Files: files{"in/k.zip": jobtest.Zip(files{"a.txt": "a"}), "in/k.zip.md5": "2"},
			Changes: files{"in/k.zip": gone, "in/k.zip.md5": gone, "in/k/a.txt": "a"}},
		{Name: "the copy with a sidecar stays", Job: `steps: [dedupe]`, Files: files{"in/a.jpg": "1", "in/a (1).jpg": "1", "in/a (1).xmp": "2"}, Changes: files{"in/a.jpg": gone}},
		{Name: "equal sidecars of two photos", Job: `steps: [dedupe]`, Files: files{"in/a.jpg": "1", "in/a.xmp": "x", "in/b.jpg": "2", "in/b.xmp": "x"}},
		{Name: "equal photos with other edits", Job: `steps: [dedupe]`, Files: files{"in/a.jpg": "1", "in/a.xmp": "x", "in/b.jpg": "1", "in/b.xmp": "y"}},
		{Name: "Takeout's records gather beside one photo", Job: deep + `steps: [dedupe]`,
			Files:   files{"in/a.jpg": "1", "in/a.jpg.json": "x", "in/b/a.jpg": "1", "in/b/a.jpg.json": "y", "in/c/c.jpg": "1", "in/c/c.jpg.json": "y"},
			Changes: files{"in/b/a.jpg": gone, "in/b/a.jpg.json": gone, "in/c/c.jpg": gone, "in/c/c.jpg.json": gone, "in/a.jpg.2.json": "y"}},
		{Name: "but not in a folder that is only compared with", Job: `steps: [{dedupe: {against: ../lib}}]`,
			Files:   files{"in/a.jpg": "1", "in/a.jpg.json": "x", "in/b.jpg": "1", "in/b.jpg.json": "y", "lib/z.jpg": "1", "lib/z.jpg.json": "w", "lib/z.jpg.2.json": "y"},
			Changes: files{"in/b.jpg": gone, "in/b.jpg.json": gone}},
		{Name: "they gather when photos are filed, too", Job: deep + `steps: [{rename: {pattern: ../out/, on_conflict: dedupe}}]`,
			Files: files{"in/a.jpg": "1", "in/a.jpg.json": "x", "in/b/a.jpg": "1", "in/b/a.jpg.json": "y", "in/c/a.jpg": "2", "in/c/a.jpg.json": "z"},
			Changes: files{"in/a.jpg": gone, "in/a.jpg.json": gone, "in/b/a.jpg": gone, "in/b/a.jpg.json": gone, "in/c/a.jpg": gone, "in/c/a.jpg.json": gone,
				"out/a.jpg": "1", "out/a.jpg.json": "x", "out/a.jpg.2.json": "y", "out/a_2.jpg": "2", "out/a_2.jpg.json": "z"}},
		{Name: "equal sets", Job: "include: '*.jpg'\nsteps: [dedupe]", Files: files{"in/a.jpg": "1", "in/a.xmp": "x", "in/a (1).jpg": "1", "in/a (1).xmp": "x"},
			Changes: files{"in/a (1).jpg": gone, "in/a (1).xmp": gone}},
		{Name: "a download that is filed already", Job: `steps: [{use: downloads}]`,
			Files:   files{"in/documents/bill.pdf": "1", "in/documents/tax (2).pdf": "2", "in/documents/p_01.pdf": "3", "in/bill (1).pdf": "1", "in/tax.pdf": "2", "in/p_02.pdf": "3"},
			Changes: files{"in/bill (1).pdf": gone, "in/tax.pdf": gone, "in/p_02.pdf": gone, "in/documents/p_02.pdf": "3"}},
	})
}

func TestWholes(t *testing.T) {
	in := files{"in/T.app/Info.txt": "a  \n", "in/repo/.git/HEAD": "h", "in/repo/A.txt": "a  \n"}
	jobtest.Run(t, []jobtest.Case{
		{Name: "nothing is moved or removed", Job: deep + `steps: [dedupe, {use: clean-names}, compress, trash]`, Files: in, Notes: []string{"in_whole in/T.app"}},
		{Name: "a project's file may be rewritten", Job: deep + `steps: [{format: tidy}]`, Files: in, Changes: files{"in/repo/A.txt": "a\n"}, Notes: []string{"in_whole in/T.app"}},
		{Name: "copy enters", Job: deep + `steps: [{copy: ../out/}]`, Files: in, Changes: files{"out/Info.txt": anything, "out/A.txt": anything}},
		{Name: "no output lands in a package", Job: deep + `steps: [qr]`, Files: in, Changes: files{"in/repo/A.png": anything}, Notes: []string{"in_whole in/T.app"}},
		{Name: "an input is no whole", Job: deep + `steps: [{use: clean-names}]`, Files: files{"in/.git/HEAD": "h", "in/s/A.txt": "a"}, Changes: files{"in/s/A.txt": gone, "in/s/a.txt": "a"}},
	})
}
