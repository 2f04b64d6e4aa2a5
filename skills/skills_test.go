package skills

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func skillText(name, body string) string {
	return "---\nname: " + name + "\ndescription: A test.\n---\n" + body + "\n"
}

func TestBuiltInSkillsAreSound(t *testing.T) {
	if _, problems := In().Check(); problems != nil {
		t.Error(problems)
	}
	list, _ := In().List()
	var names []string
	for _, s := range list {
		if names = append(names, s.Name); s.Trigger == "" || len(s.Body) > 500 {
			t.Errorf("%s has trigger %q and a method of %d bytes", s.Name, s.Trigger, len(s.Body))
		}
	}
	if want := []string{"brief", "incident", "meeting-notes", "one-line", "weekly-report"}; !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
}

func TestEarlierFoldersHideLaterOnes(t *testing.T) {
	job := folder(t, map[string]string{"a.md": skillText("a", "job"), "README.md": "x", ".hidden.md": "x", "notes.txt": "x", "empty/x": ""})
	user := folder(t, map[string]string{
		"a/SKILL.md": skillText("a", "user"), "a/job.yaml": "",
		"brief/SKILL.md": skillText("brief", "user"), "brief/job.yaml": "",
		"filemill/SKILL.md": skillText("filemill", "for agents"),
	})
	library := In("", filepath.Join(job, "missing"), job, user)
	for name, want := range map[string]string{"a": "job", "brief": "user"} {
		if s, err := library.Find(name); err != nil || s.Body != want {
			t.Errorf("%s: got %+v, %v", name, s, err)
		}
	}
	if list, problems := library.List(); len(list) != 6 || problems != nil {
		t.Errorf("got %d skills and %v", len(list), problems)
	}
	if jobs := library.Jobs(); !slices.Equal(jobs, []Job{{"brief", filepath.Join(user, "brief", "job.yaml")}}) {
		t.Errorf("got jobs %v", jobs)
	}
	if _, err := library.Find("../a"); err == nil || !strings.Contains(err.Error(), "a, brief, incident") {
		t.Errorf("got %v", err)
	}
}

func TestABrokenSkillDoesNotGiveWay(t *testing.T) {
	dir := folder(t, map[string]string{"brief.md": "---\nname: [\n---\nBody"})
	if _, err := In(dir).Find("brief"); err == nil || !strings.Contains(err.Error(), "brief.md") {
		t.Errorf("got %v", err)
	}
	if err := os.WriteFile(filepath.Join(dir, "brief.md"), []byte(skillText("brief", "Mended.")), 0o666); err != nil {
		t.Fatal(err)
	}
	if s, err := In(dir).Find("brief"); err != nil || s.Body != "Mended." {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestSkillsAsEditorsSaveThem(t *testing.T) {
	const clean = "---\nname: a\ndescription: >\n  Two\n  lines\nmetadata:\n  trigger: [x, y z]\n---\nOne\n---\nTwo\n"
	for name, text := range map[string]string{
		"clean":      clean,
		"bom, crlf":  "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"cr":         strings.ReplaceAll(clean, "\n", "\r"),
		"utf-16":     "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"blank line": "\n" + strings.Replace(clean, "---", "--- ", 2),
	} {
		s, err := In(folder(t, map[string]string{"a.md": text})).Find("a")
		if err != nil || s.Description != "Two lines" || s.Trigger != "x, y z" || s.Body != "One\n---\nTwo" {
			t.Errorf("%s: got %+v, %v", name, s, err)
		}
	}
}

func TestCheck(t *testing.T) {
	for text, want := range map[string]string{
		skillText("a", "Body"):                        "",
		"---\nname: a\ndescription: 用途：总结\n---\nBody": "",
		skillText("b", "Body"):                        `:2: the name "b" differs`,
		skillText("a", ""):                            "there is no method",
		"Body":                                        ":1: the name is missing",
		"---\nname: a\nBody":                          "never ends",
		"---\nname: a\n---\nBody":                     "description is missing",
		"---\nname: a\ndescription: Use: always\n---\nBody":        ":3: the front matter is not valid YAML",
		"---\nname: a\nmetadata:\n\ttrigger: x\n---\nBody":         ":4: this line is indented with a tab",
		"---\nname: a\ndescription：x\n---\nBody":                   ":3: description is followed by a full-width colon",
		"---\nname:a\n---\nBody":                                   "a space after the colon",
		"---\nname: a\ndescription: a <b>\n---\nBody":              "may not hold <",
		"---\nname: a\ndescription: x\nname: a\n---\nBody":         ":4: name is given twice",
		"---\nname: a\ndescription: x\ntrigger: {a: b}\n---\nBody": ":4: a trigger is",
		skillText("a", "caf\xe9"):                                  "UTF-8",
		skillText("a", strings.Repeat("x", maxSize)):               "256 KB",
	} {
		dir := folder(t, map[string]string{"a/SKILL.md": text})
		for _, path := range []string{dir, filepath.Join(dir, "a"), filepath.Join(dir, "a", "SKILL.md")} {
			n, problems, err := Check(path)
			if n != 1 || err != nil || (want == "") != (problems == nil) || want != "" && !strings.Contains(problems[0].Error(), want) {
				t.Errorf("%.60q: got %d, %v, %v; want %q", text, n, problems, err, want)
			}
		}
	}
}

func TestPick(t *testing.T) {
	list, _ := In().List()
	list = append(list,
		&Skill{Name: "lease", Path: "mine", Trigger: "Use when the text is a rental contract between a landlord and a tenant"},
		&Skill{Name: "合同", Path: "mine", Trigger: "当用户需要审查租赁合同条款时使用"},
		&Skill{Name: "weekly_report", Path: "mine", Trigger: "用户要求写周报、本周总结、工作汇报时"},
		&Skill{Name: "bills", Path: "mine", Trigger: "invoices"},
	)
	for _, c := range []struct{ title, text, want string }{
		{"notes", "Nothing special in this text for the user.", ""},
		{"2026-03_Meeting", "We had an outage.", "meeting-notes"},
		{"x", "Attendees: Ada, Bo. Agenda: roof.", "meeting-notes"},
		{"x", "The outage's root cause was a full disk.", "incident"},
		{"x", "I will print the flyers this week.", ""},
		{"x", "A coincidental remark.", ""},
		{"第3周周报", "完成了登录。", "weekly_report"},
		{"会议纪要", "参会的人听了工作汇报。", "weekly_report"},
		{"x", "用户要求退款。", ""},
		{"Weekly status update", "", "weekly_report"},
		{"Meeting agenda", "Attendees saw the invoice.", "bills"},
		{"x", "The tenant pays the landlord.", "lease"},
		{"x", "A contract.", ""},
		{"x", "本租赁合同自三月起生效。", "合同"},
		{"invoice123", "", "bills"},
	} {
		got := ""
		if s := Pick(list, c.title, c.text); s != nil {
			got = s.Name
		}
		if got != c.want {
			t.Errorf("%q, %q: got %q, want %q", c.title, c.text, got, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(skillText("a", "Body"))
	f.Add("---\ntrigger: &a [*a, 会议]\n---\nx")
	f.Fuzz(func(t *testing.T, text string) {
		s, problems := parse("a", text)
		if s == nil && len(problems) == 0 || s != nil && s.Body == "" {
			t.Fatalf("got %+v, %v", s, problems)
		}
		if s != nil {
			Pick([]*Skill{s}, text, text)
			s.Template()
		}
	})
}
