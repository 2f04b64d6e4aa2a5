package files_test

import (
	"testing"

	"filemill/internal/jobtest"
)

func TestVolumes(t *testing.T) {
	const job = `steps: [unpack, trash]`
	kit := jobtest.Zip(files{"a.txt": "a"})
	one, two, three := kit[:40], kit[40:80], kit[80:]
	all := files{"in/k.zip.001": one, "in/k.zip.002": two, "in/k.zip.003": three}
	jobtest.Run(t, []jobtest.Case{
		{Name: "are one archive", Job: "when: type == \"archives\"\n" + job, Files: all,
			Changes: files{"in/k.zip.001": gone, "in/k.zip.002": gone, "in/k.zip.003": gone, "in/k/a.txt": "a"}},
		{Name: "that the job does not take", Job: "include: '*.001'\nsteps: [unpack]", Files: all, Changes: files{"in/k/a.txt": "a"}},
		{Name: "from 000", Job: `steps: [unpack]`, Files: files{"in/k.zip.000": one, "in/k.zip.001": two + three}, Changes: files{"in/k/a.txt": "a"}},
		{Name: "in an archive", Job: `steps: [{unpack: {then: [{unpack: "{name}"}, trash]}}]`,
			Files: files{"in/o.zip": jobtest.Zip(files{"k.zip.001": one, "k.zip.002": two + three})}, Changes: files{"in/o/k/a.txt": "a"}},
		{Name: "a later one alone", Job: `steps: [unpack]`, Files: files{"in/k.zip.002": two, "in/x.r00": "x", "in/x.part2.rar": "y"}},
		{Name: "a missing one", Job: job, Files: files{"in/k.zip.001": one, "in/k.zip.003": three},
			Notes: []string{`bad_content in/k.zip.001: its volume "k.zip.002" is missing`, "in_set in/k.zip.003: is kept with k.zip.001"},
			Then: &jobtest.Case{Files: files{"in/k.zip.002": two},
				Changes: files{"in/k.zip.001": gone, "in/k.zip.002": gone, "in/k.zip.003": gone, "in/k/a.txt": "a"}}},
	})
}

func TestTopFolder(t *testing.T) {
	kit := jobtest.Zip(files{"kit/a.txt": "a", "__MACOSX/kit/._a.txt": "x"})
	jobtest.Run(t, []jobtest.Case{
		{Name: "of the same name", Job: `steps: [unpack, trash]`, Files: files{"in/kit.zip": kit}, Changes: files{"in/kit.zip": gone, "in/kit/a.txt": "a"}},
		{Name: "of another", Job: `steps: [unpack]`, Files: files{"in/x.zip": kit}, Changes: files{"in/x/kit/a.txt": "a"}},
		{Name: "whose name is taken", Job: `steps: [unpack]`, Files: files{"in/kit.zip": kit, "in/kit/b": "b"}, Changes: files{"in/kit_2/a.txt": "a"}},
		{Name: "of an archive that is then renamed", Job: `steps: [unpack, {rename: x}]`, Files: files{"in/kit.zip": kit},
			Changes: files{"in/kit.zip": gone, "in/x.zip": kit, "in/x/kit/a.txt": "a"}},
		{Name: "doubled by an older version", Job: "recursive: true\nsteps: [unpack, trash]",
			Files: files{"in/kit.zip": kit, "in/kit/kit/a.txt": "a", "in/kit/__MACOSX/kit/._a.txt": "x"}, Changes: files{"in/kit.zip": gone}},
	})
}
