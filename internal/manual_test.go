package internal_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"filemill/jobs"
	"filemill/pipeline/actions"
	"filemill/rules/option"
)

var update = flag.Bool("update", false, "rewrite the tables of options in docs/")

type page struct{ path, text string }

func pages(t *testing.T) (all []page) {
	t.Helper()
	top, _ := filepath.Glob("../*.md")
	docs, _ := filepath.Glob("../docs/*.md")
	steps, _ := filepath.Glob("../docs/steps/*.md")
	for _, path := range append(append(top, docs...), steps...) {
		text, err := os.ReadFile(path)
		must(t, err)
		all = append(all, page{path, string(text)})
	}
	return all
}

func (p page) blocks(language string) (blocks []string) {
	for _, m := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(p.text, -1) {
		blocks = append(blocks, m[1])
	}
	return blocks
}

// TestConsoleBlocks runs each page's `$ ` lines in order, in one copy of examples/.
// What stands below a command must be in its output, and ... stands for anything.
// A command must succeed, unless its line ends in `# exits N`.
func TestConsoleBlocks(t *testing.T) {
	for _, p := range pages(t) {
		t.Run(filepath.Base(p.path), func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			for _, block := range p.blocks("console") {
				for _, turn := range strings.Split("\n"+block, "\n$ ")[1:] {
					command, shown, _ := strings.Cut(turn, "\n")
					output, code := u.sh(command)
					if _, want, _ := strings.Cut(command, "# exits "); fmt.Sprint(code) != want && (code != 0 || want != "") {
						t.Errorf("%s: exit code %d\n%s", command, code, output)
					} else if !shows(output, shown) {
						t.Errorf("%s printed\n%s\nand the page shows\n%s", command, output, shown)
					}
				}
			}
		})
	}
}

func shows(output, shown string) bool {
	var pattern string
	for line := range strings.Lines(shown) {
		pattern += strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), `\.\.\.`, ".*") + ".*"
	}
	return regexp.MustCompile("(?s)" + pattern).MatchString(output)
}

// TestShellBlocks holds that a command which a test cannot run, such as the one
// that runs the tests, is run by a script of CI's.
func TestShellBlocks(t *testing.T) {
	scripts, _ := filepath.Glob("../.ci/*")
	var ci string
	for _, path := range scripts {
		text, err := os.ReadFile(path)
		must(t, err)
		ci += string(text) + "\n.ci/" + filepath.Base(path) + "\n"
	}
	for _, p := range pages(t) {
		for line := range strings.Lines(strings.Join(p.blocks("sh"), "")) {
			if command, _, _ := strings.Cut(line, " #"); !strings.Contains(ci, strings.TrimSpace(command)) {
				t.Errorf("%s: nothing runs %s", p.path, command)
			}
		}
	}
}

func TestJobBlocks(t *testing.T) {
	u, checked := newUser(t), 0
	for _, p := range pages(t) {
		for _, block := range p.blocks("yaml") {
			if regexp.MustCompile(`(?m)^steps:`).MatchString(block) {
				must(t, os.WriteFile(filepath.Join(u.dir, "block.yaml"), []byte(block), 0o666))
				if output, code := u.sh("filemill validate block.yaml"); code != 0 {
					t.Errorf("%s:\n%s", p.path, output)
				}
				checked++
			}
		}
	}
	if checked == 0 {
		t.Error("the docs show no job")
	}
}

// TestTheSampleActionCompiles builds the page's Go code as a file of pipeline/actions/files.
func TestTheSampleActionCompiles(t *testing.T) {
	text, err := os.ReadFile("../docs/architecture.md")
	must(t, err)
	code := "package files\nimport (\"io\"; \"filemill/pipeline/output\"; \"filemill/pipeline/scope\"; \"filemill/pipeline/step\"; \"filemill/pipeline/tree\"; \"filemill/rules/lang\"; \"filemill/rules/option\")\n" +
		"var _ step.Action = Mark()\n" + strings.Join(page{text: string(text)}.blocks("go"), "")
	file, overlay := filepath.Join(t.TempDir(), "mark.go"), filepath.Join(t.TempDir(), "overlay.json")
	must(t, os.WriteFile(file, []byte(code), 0o666))
	must(t, os.WriteFile(overlay, fmt.Appendf(nil, `{"Replace": {"../pipeline/actions/files/mark.go": %q}}`, file), 0o666))
	if output, err := exec.Command("go", "build", "-overlay", overlay, "filemill/pipeline/actions/files").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestLinks(t *testing.T) {
	for _, p := range pages(t) {
		for _, m := range regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`).FindAllStringSubmatch(p.text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(p.path), m[1])); errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s links to %s, which is not there", p.path, m[1])
			}
		}
	}
}

// TestReference keeps the tables of options in step with the declarations.
// `go test ./internal -run Reference -update` rewrites them.
func TestReference(t *testing.T) {
	sets := map[string]*option.Set{"job": jobs.Keys(), "step": jobs.StepKeys()}
	for _, action := range actions.All() {
		_, sets[action.Name] = action.Declared()
	}
	marked := regexp.MustCompile(`(?s)<!-- options: (\w+) -->\n.*?<!-- end -->`)
	for _, p := range pages(t) {
		current := marked.ReplaceAllStringFunc(p.text, func(old string) string {
			name := marked.FindStringSubmatch(old)[1]
			if sets[name] == nil {
				t.Fatalf("%s: %s is unknown, or has a table elsewhere", p.path, name)
			}
			defer delete(sets, name)
			return "<!-- options: " + name + " -->\n" + table(sets[name]) + "<!-- end -->"
		})
		if *update {
			must(t, os.WriteFile(p.path, []byte(current), 0o666))
		} else if current != p.text {
			t.Errorf("%s is out of date: run `go test ./internal -run Reference -update`", p.path)
		}
	}
	for name := range sets {
		t.Errorf("no page has the options of %s", name)
	}
}

func table(set *option.Set) string {
	if len(set.Specs) == 0 {
		return "It has no options.\n"
	}
	text := "| Option | Default | Meaning |\n|---|---|---|\n"
	for _, spec := range set.Specs {
		meaning, usual := strings.ReplaceAll(spec.Help, "|", `\|`), ""
		if len(spec.Choices) > 0 {
			meaning += ": `" + strings.Join(spec.Choices, "`, `") + "`"
		}
		if spec.IsShort {
			meaning += ". The short form sets this"
		}
		if spec.InConfig {
			meaning += ". Also in `config.yaml`"
		}
		if spec.Default != "" {
			usual = "`" + spec.Default + "`"
		}
		text += fmt.Sprintf("| `%s` | %s | %s |\n", spec.Name, usual, meaning)
	}
	return text
}
