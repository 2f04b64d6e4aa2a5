package files_test

import (
	"testing"

	"filemill/internal/jobtest"
)

func TestOnlyTheJobHidesAFile(t *testing.T) {
	var cases []jobtest.Case
	for _, c := range []struct{ step, from, to string }{
		{`rename: "../out/{text ?? name}"`, "a.txt", "hidden.txt"},
		{`rename: "../out/{text ?? name}-1"`, "a.txt", "hidden-1.txt"},
		{`rename: "../out/{name[1:]}"`, "a.b.txt", "b.txt"},
		{`rename: "../out/{name[:0]}.{name}"`, "a.txt", "_a.txt"},
		{`rename: {pattern: ../out/, replace: {draft: ""}}`, "draft.v2.txt", "v2.txt"},
		{`rename: {pattern: "../out/{name}", replace: {draft: ""}}`, "draft.v2.txt", "v2.txt"},
		{`rename: "../out/.{name}"`, "a.txt", ".a.txt"},
		{`rename: {pattern: ../out/, replace: {/^/: "."}}`, "a.txt", ".a.txt"},
		{`rename: "../out/{lower(name)}"`, ".A.txt", ".a.txt"},
	} {
		cases = append(cases, jobtest.Case{Name: c.step, Job: "hidden: true\nsteps:\n- " + c.step, Files: jobtest.Files{"in/" + c.from: ".hidden"},
			Changes: jobtest.Files{"in/" + c.from: jobtest.Gone, "out/" + c.to: ".hidden"}})
	}
	jobtest.Run(t, cases)
}
