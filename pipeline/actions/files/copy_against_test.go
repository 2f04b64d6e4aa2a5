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
		{Name: "but not without", Job: job, Files: files{"in/a.jpg": "1", "in/a.xmp": "s", "lib/x.jpg": "1"}, Changes: files{"lib/new/1.jpg": "1", "lib/new/1.xmp": "s"}},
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
