package skills

import (
	"fmt"
	"strings"
	"testing"
)

func describe(t Template) string {
	var parts []string
	for _, p := range t.Parts {
		parts = append(parts, p.Label+map[bool]string{true: "*"}[p.List])
	}
	if t.Points > 0 {
		parts = append(parts, fmt.Sprint(t.Points, " points"))
	}
	if t.Line {
		parts = append(parts, "a line")
	}
	return strings.Join(parts, ", ")
}

func TestTemplatesOfTheBuiltInSkills(t *testing.T) {
	for name, want := range map[string]string{
		"brief": "3 points", "one-line": "a line", "incident": "Failure, Time, Cause, Recovery",
		"meeting-notes": "Topic, Decisions, Actions, Open questions", "weekly-report": "Done, In progress, Blocked, Next",
	} {
		if s, err := In().Find(name); err != nil || describe(s.Template()) != want {
			t.Errorf("%s: got %q, %v", name, describe(s.Template()), err)
		}
	}
}

func TestTemplatesAsPeopleWriteThem(t *testing.T) {
	for body, want := range map[string]string{
		"Template:\n* Parties: <who>\n* **Term**: …\n* **Cost:** [amount]":  "Parties, Term, Cost",
		"Fill in this short form:\n```\nParties:\nTerm:  \n```\nBe brief.":  "Parties, Term",
		"1. 甲方：___\n2. 期限：（几年）":                                             "甲方, 期限",
		"## Steps\nRead it.\n## Format\n### Done\n- ...\n\n### Next\n- ...": "Done*, Next*",
		"# Report\n## Done\n## Next\n## Notes\nBe brief.":                   "",
		"输出格式：\n【本周完成】\n1. xxx\n2. xxx\n【下周计划】\n1. xxx":                     "本周完成*, 下周计划*",
		"按模板写：\n\n本周完成：\n下周计划：":                                             "本周完成, 下周计划",
		"写周报：\n一、本周完成\n二、问题与风险\n三、注意事项\n四、下周计划":                             "本周完成*, 问题与风险*, 注意事项*, 下周计划*",
		"## 步骤\n一、通读全文\n二、提取要点\n## 格式\n（一）成果：\n1. xxx\n（二）计划（三条）":           "成果*, 计划*",
		"步骤如下：\n一、通读全文\n二、提取要点":                                             "",
		"一、先读全文\n二、不要编造":                                                    "",
		"一、本周完成\n写出结果。\n二、下周计划":                                             "",
		"Topic:\nRisks:\n- ...": "Topic, Risks*",
		"# Report\n## Done\n- ...\n## Next\n- ...\n## Notes\n- Be brief.": "",
		"Give five points:\n1.\n2.\n3.\n4.\n5.":                           "5 points",
		"## Done\n- [task]: [result]\n## Next\n- [task]\n\nBe brief.":     "Done*, Next*",
		"## Done\n- Task:\n- Result:\n## Next\n- ...":                     "",
		"Write a paragraph.":                                                   "",
		"Rules:\n- Tone: formal\n- Length: short":                              "",
		"# Report\n## Steps\n1. Read it.\n## Rules\n- Be brief.":               "",
		"- Parties:\n- Term:\n- Cost: the monthly rent\n- Notice:\n- Deposit:": "",
	} {
		if got := describe((&Skill{Body: body}).Template()); got != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}
