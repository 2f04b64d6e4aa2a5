package files_test

import (
	"testing"

	"filemill/internal/jobtest"
)

func TestCopyAgainst(t *testing.T) {
	const job = `steps: [{copy: {pattern: "../lib/new/{seq}", against: ../lib, sidecars: xmp}}]`
	jobtest.Run(t, []jobtest.Case{
		{Name: "under any name", Job: job, Files: files{"in/a.jpg": "1", "in/b.jpg": "2", "lib/2020/x.jpg": "1"}, Changes: files{"lib/new/1.jpg": "2"}},
		{Name: "with its sidecar", Job: job, Files: files{"in/a.jpg": "1", "in/a.xmp": "s", "lib/x.jpg": "1", "lib/x.xmp": "s"}},
		{Name: "what a set lacks goes beside it", Job: job, Files: files{"in/a.jpg": "1", "in/a.cr2": "2", "in/a.jpg.xmp": "s", "lib/x.JPEG": "1", "lib/y.xmp": "s"},
			Changes: files{"lib/x.cr2": "2", "lib/x.JPEG.xmp": "s"}},
		{Name: "and takes no other file's place", Job: job, Files: files{"in/a.jpg": "1", "in/a.cr2": "2", "in/a.xmp": "s", "lib/x.jpg": "1", "lib/x.cr2": "3", "lib/x.xmp": "t"},
			Changes: files{"lib/x_2.cr2": "2", "lib/x.2.xmp": "s"}},
		{Name: "but not into a package", Job: job, Files: files{"in/a.jpg": "1", "in/a.xmp": "s", "lib/P.photoslibrary/o/x.jpg": "1"}, Changes: files{"lib/new/1.jpg": "1", "lib/new/1.xmp": "s"}},
		{Name: "nor into a folder that is only compared with", Job: `steps: [{copy: {pattern: ../out/, against: ../lib}}]`,
			Files:   files{"in/a.jpg": "1", "in/a.xmp": "s", "in/b.jpg": "1", "in/b.xmp": "t", "in/c.jpg": "2", "in/d.jpg": "2", "lib/x.jpg": "1"},
			Changes: files{"out/a.jpg": "1", "out/a.xmp": "s", "out/a.2.xmp": "t", "out/c.jpg": "2"}},
		{Name: "volumes are not mixed", Job: job, Files: files{"in/a.7z.001": "1", "in/a.7z.002": "2", "lib/x.7z.001": "1", "lib/x.7z.002": "3"},
			Changes: files{"lib/new/1.7z.001": "1", "lib/new/1.7z.002": "2"}},
		{Name: "twins of one run", Job: deep + job, Files: files{"in/a.jpg": "1", "in/b.jpg": "1", "in/c/a.jpg": "1", "in/d.jpg": "2"}, Changes: files{"lib/new/1.jpg": "1", "lib/new/2.jpg": "2"}},
		{Name: "each brings its own members", Job: deep + job,
			Files:   files{"in/a.jpg": "1", "in/a.jpg.json": "j", "in/b/a.jpg": "1", "in/b/a.jpg.json": "k", "in/c/a.jpg": "1", "in/c/a.cr2": "2", "in/c/a.jpg.json": "k", "in/d/z.cr2": "2"},
			Changes: files{"lib/new/1.jpg": "1", "lib/new/1.jpg.json": "j", "lib/new/1.jpg.2.json": "k", "lib/new/1.cr2": "2"}},
		{Name: "a twin stands in for a file that is skipped", Job: `steps: [{copy: {pattern: ../lib/, against: ../lib, on_conflict: skip}}]`,
			Files: files{"in/a": "1", "in/b": "1", "lib/a": "2"}, Changes: files{"lib/b": "1"}, Notes: []string{"conflict in/a"}},
		{Name: "twins can be trashed afterwards", Job: `steps: [{copy: {pattern: ../lib/, against: ../lib}}, trash]`,
			Files: files{"in/a": "1", "in/b": "1"}, Changes: files{"in/a": gone, "in/b": gone, "lib/a": "1"}},
		{Name: "a library that the run starts", Job: job, Files: files{"in/a.jpg": "1"}, Changes: files{"lib/new/1.jpg": "1"}},
		{Name: "a library in the input is not trashed", Job: "recursive: true\n" + `steps: [{copy: {pattern: ../out/, against: lib}}, trash]`,
			Files: files{"in/a.jpg": "1", "in/lib/x.jpg": "1", "in/lib/y.jpg": "2"}, Changes: files{"in/a.jpg": gone}},
		{Name: "none", Job: `steps: [{copy: {pattern: ../out/, against: ../lib}}]`, Files: files{"in/a.jpg": "1"}, Refused: "there is no folder"},
	})
}

func TestTakenFromASidecar(t *testing.T) {
	const json = `{"photoTakenTime": {"timestamp": "1500000000"}}`
	jobtest.Run(t, []jobtest.Case{
		{Name: "that moves along", Job: "recursive: true\ninclude: '*.jpg'\n" + `steps: [{rename: {pattern: "{date:%Y}/{date:%m}", sidecars: json}}]`,
			Files: files{"in/a.jpg": "1", "in/a.jpg.json": json}, Changes: files{"in/a.jpg": gone, "in/a.jpg.json": gone, "in/2017/07.jpg": "1", "in/2017/07.jpg.json": json}},
		{Name: "in an archive", Job: `steps: [{unpack: {then: [{rename: "../{taken:%Y}/", when: ext == "jpg"}, {trash: true, when: dir == "t/d"}]}}]`,
			Files: files{"in/t.zip": jobtest.Zip(files{"d/a(1).jpg": "1", "d/a.jpg.suppl(1).json": json})}, Changes: files{"2017/a(1).jpg": "1"}},
	})
}
