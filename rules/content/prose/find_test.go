package prose

import (
	"fmt"
	"strings"
	"testing"
)

func TestLabelled(t *testing.T) {
	for _, c := range []struct{ text, label, want string }{
		{"Subtotal: 10\nTotal tax: 2.50\nSub Total: 1\nTotal: 12.50", "total", "12.50"},
		{"Total   12.50", "total", "12.50"},
		{"Total\t12.50\tpaid", "total", "12.50"},
		{"Total\t3\t45.00", "total", "3|45.00"},
		{"TOTAL：12.50", "total", "12.50"},
		{"Total :\u00a012,50 €\r\n", "total", "12,50 €"},
		{"Total     : 12.50", "total", "12.50"},
		{"Total:12.50", "total", "12.50"},
		{"Total $12.50\nTotal tax 2.50\nTotal 3 items were sent", "total", "$12.50"},
		{"Total = 12.50", "total", "12.50"},
		{"Total ........ 12.50", "total", "12.50"},
		{"Total (EUR): 12.50\nTotal (net): 10", "total", "12.50"},
		{"Total    EUR    12.50", "total", "EUR 12.50"},
		{"- **Total:** 12.50", "total", "12.50"},
		{"| Subtotal | 10 |\n|---|---|\n| Total | | 12.50 |", "total", "12.50"},
		{"Total:\n\n12.50\n", "total", "12.50"},
		{"Total\n12.50\n", "total", "12.50"},
		{"Total:\nDate: 3 May 2024", "total", ""},
		{"Total:     Date: 3 May 2024", "total", ""},
		{"The total is high", "total", ""},
		{"Total: 1\nTotal: 2", "total", "1|2"},
		{"Item  Qty  Total\nPen  2  4.00\nInk  1  8.50\n\nTotal: 12.50", "total", "12.50"},
		{"Item  Qty  Total\nPen  2  4.00\nInk  1  8.50", "total", "4.00|8.50"},
		{"Item  Qty  Total\nPen  4.00", "qty", ""},
		{"Invoice Number\tDate\nA-1\t3 May 2024", "invoice_number", "A-1"},
		{"| Name | City |\n|---|---|\n| Ann | Oslo |", "name", "Ann"},
		{"Name\tAnn\nCity\tOslo", "name", "Ann"},
		{"Bill to:     Ship to:\nAnn     Bob", "ship to", "Bob"},
		{"Invoice Number: A-1", "invoice_number", "A-1"},
		{"Invoice Number: A-1", "number", ""},
		{"Invoice No.: A-1", "invoice_no", "A-1"},
		{"Invoice #1042", "invoice", "1042"},
		{"Invoice Number: A-1   Due Date: 2 June 2024", "due_date", "2 June 2024"},
		{"Invoice Number: A-1 Due Date: 2 June 2024", "invoice_number", "A-1"},
		{"Invoice Number: A-1 Due Date: 2 June 2024", "date", ""},
		{"Issued: 3 May 2024, due: 2 June 2024", "issued", "3 May 2024"},
		{"Issued: 3 May 2024 Due: 2 June 2024", "due", "2 June 2024"},
		{"Name: Ann Total: 5", "name", "Ann"},
		{"Title: Star Wars: Part One", "title", "Star Wars: Part One"},
		{"Subject: Re: lunch at 12:30", "subject", "Re: lunch at 12:30"},
		{"Site: https://example.org/a", "site", "https://example.org/a"},
		{"发票号码：123 合计金额：9.50，金额：8", "合计金额", "9.50"},
		{"发票号码：123 合计金额：9.50，金额：8", "金额", "8"},
	} {
		if got := strings.Join(Labelled(c.text, c.label), "|"); got != c.want {
			t.Errorf("%s in %q is %q, want %q", c.label, c.text, got, c.want)
		}
	}
}

func TestOfKind(t *testing.T) {
	const text = "Write to 'ann.o+x@mail.example.org'. 邮箱bob@example.cn。See (https://example.org/a_(b)?c=1), www.example.com. " +
		"From:10.0.0.1:8080, [2001:db8::1]:80 and 192.168.1.7. Not 1.2.3.4.5, 999.1.1.1, v1.2.3.4, a::b or 10:30:00, on 3 May 2024."
	for kind, want := range map[string]string{
		"email": "ann.o+x@mail.example.org bob@example.cn",
		"URL":   "https://example.org/a_(b)?c=1 www.example.com",
		"ip":    "10.0.0.1 2001:db8::1 192.168.1.7",
		"date":  "3 May 2024",
		"total": "",
	} {
		if got, ok := OfKind(text, kind); strings.Join(got, " ") != want || ok != (want != "") {
			t.Errorf("%s: %q, %v", kind, got, ok)
		}
	}
}

func TestRecords(t *testing.T) {
	for text, want := range map[string]string{
		"name   qty\n-----  ---\nPen      2\n\nInk pot  10\n": "3 [name qty] [Pen 2];5 [name qty] [Ink pot 10];",
		"名称    数量  备注\n钢笔          蓝色\n":                      "2 [名称 数量 备注] [钢笔  蓝色];",
		"a\ta\r\n1\t2\r\n":                                           "2 [a a_2] [1 2];",
		"a\ta\ta_2\n1\t2\t3\n":                                       "2 [a a_3 a_2] [1 2 3];",
		"| a | b |\n|:--|--:|\n| 1 \\| 2 | |\n| 3 |\n":               "3 [a b] [1 | 2 ];4 [a b] [3 ];",
		"Name: Ann\nAt: 10:30\n\nName: Bob\nName:  Cy\nCity: Oslo\n": "1 [Name At] [Ann 10:30];4 [Name] [Bob];5 [Name City] [Cy Oslo];",
		"A title\nname  qty\nPen   2\n":                              "",
		"name  qty\nPen   2\nsee the note\n":                         "",
		"name  qty\nPen   2    extra\n":                              "",
		"| a |\n|---|\n| 1 | 2 |\n":                                  "",
		"Name: Ann\nand a sentence\n":                                "",
		"Note: this is prose.\n":                                     "",
		"It rained.  We left.\nIt ended.   We came.\n":               "",
		"": "",
	} {
		records, ok := Records(text)
		got := ""
		for _, r := range records {
			got += fmt.Sprintf("%d %v %v;", r.Line, r.Schema.Names, r.Values)
		}
		if got != want || ok != (want != "") {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffPlan\r\n====\r\n\r\n\r\n\r\n  Some   text.  \r\nMore.": "# Plan\n\nSome text.\nMore.\n",
		"## Aims #\nBuy:\n• milk\n    * fresh\n      and cold\n•eggs": "## Aims \\#\n\nBuy:\n\n- milk\n  - fresh\n    and cold\n- eggs\n",
		"1) one\n2) two\n- [x] done":                                  "1. one\n2. two\n- [x] done\n",
		"name  qty\nP|n   <2>":                                        "| name | qty |\n| --- | --- |\n| P\\|n | &lt;2&gt; |\n",
		"Name: Ann\nCity: Oslo":                                       "- Name: Ann\n- City: Oslo\n",
		"<b>x</b> *y* [a](b) `c` _d_ e_f &amp; R&D ![i](j) \\":        "&lt;b&gt;x&lt;/b&gt; \\*y\\* \\[a\\](b) \\`c\\` \\_d\\_ e_f &amp;amp; R&D !\\[i\\](j) \\\\\n",
		"It was\n1984. Then\n#1 and\n> 5\n-5 too":                     "It was\n1984\\. Then\n\\#1 and\n&gt; 5\n-5 too\n",
		"Run:\n\n    a = b * c\n\n```go\nx  := <-y\n```":              "Run:\n\n```\n    a = b * c\n```\n\n```go\nx  := <-y\n```\n",
		"```\nnever closed":                                           "\\`\\`\\`\nnever closed\n",
		" \n\n":                                                       "",
	} {
		if got := Markdown(text); got != want {
			t.Errorf("%q gives\n%q, want\n%q", text, got, want)
		}
	}
}

func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' {
			return r
		}
		return -1
	}, s)
}

func FuzzText(f *testing.F) {
	for _, text := range []string{"a  b\n1  2\n", "a: b c: 1\nd: e", "|a|b|\n|-|-|\n|c|d|", "t\n===\n- a\n  1. b\n```\nc\n```", "a:\nhttp://b/(c) ::1"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Labelled(text, "a")
		for _, kind := range []string{"email", "url", "ip"} {
			OfKind(text, kind)
		}
		if got := Markdown(text); letters(got) != letters(text) && !strings.ContainsAny(text, "<>&") {
			t.Errorf("Markdown changed the words: %q", got)
		}
		records, _ := Records(text)
		for _, r := range records {
			if len(r.Values) != len(r.Schema.Names) {
				t.Errorf("%v does not fit %v", r.Values, r.Schema.Names)
			}
		}
	})
}
