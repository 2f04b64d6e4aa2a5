package internal_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestCodesAreListed holds the tables of docs/cron-and-ci.md to the codes that the program can give.
func TestCodesAreListed(t *testing.T) {
	given := regexp.MustCompile(`(?:\b(?:Failf|Skipf|[wW]arn\w*|Report|Remark)\((?:[^"(\n]*, )?` + // an argument
		`|\bCode: |\.Code(?:, [\w.]+)* = (?:[\w.]+, )?` + // a field
		`|\b(?:code[A-Z]\w*|NotOurs|OutOfBounds|BadBytes|NoOCR|unstable) += )"([a-z_]+)"`) // a constant
	inCode := map[string]string{}
	must(t, filepath.WalkDir("..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		text, err := os.ReadFile(path)
		for _, m := range given.FindAllSubmatch(text, -1) {
			inCode[string(m[1])] = path
		}
		return err
	}))
	page, err := os.ReadFile("../docs/cron-and-ci.md")
	must(t, err)
	_, section, _ := strings.Cut(string(page), "\n## Codes\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|").FindAllStringSubmatch(section, -1) {
		if inCode[row[1]] == "" {
			t.Errorf("docs/cron-and-ci.md lists %s, which nothing gives", row[1])
		}
		delete(inCode, row[1])
	}
	for _, code := range slices.Sorted(maps.Keys(inCode)) {
		t.Errorf("%s gives the code %s: list it in docs/cron-and-ci.md", inCode[code], code)
	}
}
