package doc

import (
	"strings"
	"testing"
	"time"
)

// multipart returns the headers and body of a part that holds others.
func multipart(kind string, parts ...string) string {
	return "Content-Type: multipart/" + kind + "; boundary=" + kind + "\n\n--" + kind + "\n" + strings.Join(parts, "\n--"+kind+"\n") + "\n--" + kind + "--\n"
}

// bothEnds reads a message with each kind of line end.
func bothEnds(t *testing.T, message, encoding string, check func(m *Mail)) {
	t.Helper()
	for _, saved := range []string{message, strings.ReplaceAll(message, "\n", "\r\n")} {
		m, err := ReadMail(strings.NewReader(saved), encoding)
		if err != nil {
			t.Errorf("%q: %v", saved, err)
			continue
		}
		check(m)
	}
}

func TestMailBody(t *testing.T) {
	const plain, page = "Content-Type: text/plain\n\n", "Content-Type: text/html\n\n"
	const picture = "Content-Type: image/png; name=a.png\n\nx"
	for _, c := range [][2]string{
		{multipart("mixed", page+"<b>one</b>", picture, page+"two"), "one\n\ntwo"},
		{multipart("mixed", page+"one", plain+"footer"), "one\n\nfooter"},
		{multipart("mixed", "\nno type", "Content-Type: message/delivery-status\n\nStatus: 5.0.0"), "no type\n\nStatus: 5.0.0"},
		{multipart("mixed", multipart("alternative", plain+"one", page+"other"), plain+"two"), "one\n\ntwo"},
		{multipart("alternative", plain+" ", multipart("related", page+"one", picture)), "one"},
		{multipart("alternative", page+"caf\xe9", plain+"one", page+"caf\xe9"), "one"},
		{multipart("mixed", plain+"one", "Content-Disposition: attachment; filename=a.txt\n\ntwo"), "one"},
		{multipart("mixed", plain+"see", "Content-Type: message/rfc822\n\nSubject: Bill\n\nSum: 7"), "see\n\nSubject: Bill\n\nSum: 7"},
		{multipart("mixed", "Content-Type: text/markdown\n\n*one*", "Content-Type: text/calendar\n\nBEGIN:VCALENDAR"), "*one*"},
		{multipart("digest", "\nSubject: a\n\none"), "Subject: a\n\none"},
		{multipart("mixed", "Content-Type: multipart/mixed\n\none", plain+"two"), "one\n\ntwo"},
		{strings.TrimSuffix(multipart("mixed", plain+"one", plain+"cut"), "--mixed--\n"), "one\n\ncut"},
		{"Content-Type: multipart/mixed\n\nno boundary", "no boundary"},
		{"Content-Type: multipart/mixed; boundary=lost\n\nwrong boundary", "wrong boundary"},
		{"Content-Type: text\n\nhalf a type", "half a type"},
		{multipart("mixed", "no gap\nhere", "Content-Type: text/plain\nnor here"), "no gap\nhere\n\nnor here"},
		{multipart("mixed", "Content-Type: multipart/mixed; boundary=lost\n\none\n--mixedly"), "one\n--mixedly"},
		{"To: a,\nb\nContent-Type: text/html;\ncharset=latin1\n\n<p>th\xe9", "thé"},
		{"Content-Transfer-Encoding: base64 (x)\n\nYQ==\nYmM=\nZGVm\n-- \nthe list", "abcdef\n-- \nthe list"},
		{"Content-Transfer-Encoding: quoted-printable\n\nth=c3= \n=A9 a=z=", "thé a=z"},
		{"Content-Transfer-Encoding: 8-bit\n\nthé", "thé"},
		{"\nthé", "thé"},
		{"\n\xb1\xa8\xb8\xe6", "报告"},
		{"Content-Type: text/plain; charset=us-ascii\n\nthé", "thé"},
		{"Content-Type: TEXT/PLAIN (note); CHARSET = ISO-8859-1 (Latin)\n\nth\xe9", "thé"},
		{"Content-Type: text/plain; charset=unicode-1-1-utf-7\n\nth+AOk-", "thé"},
		{page + "<meta charset=koi8-r>\xc4\xc1", "да"},
		{"Content-Transfer-Encoding: BASE64 \n\ndGjD\nqQ", "thé"},
		{"Content-Type: text/plain; format=flowed; delsp=yes\n\nhttps://example.org/ \nb\n-- \nAnn", "https://example.org/b\n-- \nAnn"},
		{"Content-Type: text/plain; format=Flowed\n\n> a \n> b \nc \n From d", "> a b \nc From d"},
	} {
		bothEnds(t, "From: a@example.org\n"+c[0], "gbk", func(m *Mail) {
			if m.Body != c[1] {
				t.Errorf("%q: got %q, want %q", c[0], m.Body, c[1])
			}
		})
	}
}

func TestMailHeaders(t *testing.T) {
	for header, want := range map[string]string{
		"Subject: =?utf-8?q?th=C3?=\n =?UTF-8?B?qQ?= vert":                       "thé vert",
		"Subject: =?latin1*fr?Q?th=E9_?= =?koi8-r?q?=C4=C1?=":                    "thé да",
		"Subject: =?iso-2022-jp?b?GyRCST0bKEI=?= =?iso-2022-jp?b?GyRCST0bKEI=?=": "表表",
		"Subject: =?big5_tw?b?tW+yvA==?=":                                        "發票",
		"Subject: th\xe9\nContent-Type: text/plain; charset=iso-8859-1":          "thé",
		"Subject: thé\nContent-Type: text/plain; charset=iso-8859-1":             "thé",
		"Subject  : old form":  "old form",
		"From : a@example.org": "a@example.org",
		"From: =?utf-8?q?L=C3=A9e=2C?= Ann <a@example.org>, Bo <b@example.org>":                    `"Lée, Ann" <a@example.org>, Bo <b@example.org>`,
		`From: "=?utf-8?q?L=C3=A9e,_Ann?=" <a@example.org>`:                                        `"Lée, Ann" <a@example.org>`,
		"Content-Type: image/png; name=\"=?gb2312?b?sai45g==?=.png\"":                              "报告.png",
		"Content-Type: image/png; name=my plan (2).png":                                            "my plan (2).png",
		"Content-Type: image/png; name=\"a;\\\"b\\\".png\"":                                        `a;"b".png`,
		"Content-Type: image/png; name=x; name*=shift_jis'ja'%95%5C.png":                           "表.png",
		"Content-Disposition: inline; filename*1*=%A8;\n filename*0*=gbk''%B1; filename*2=\"%41\"": "报%41",
	} {
		bothEnds(t, header+"\n\n", "", func(m *Mail) {
			if got := m.Subject + m.From + strings.Join(m.Attachments, "|"); got != want {
				t.Errorf("%q: got %q, want %q", header, got, want)
			}
		})
	}
}

func TestMailDate(t *testing.T) {
	for header, want := range map[string]string{
		"Tue, 4 Jun 2024 23:30:00 CEST":        "2024-06-04T23:30:00+02:00",
		"Tue, 4 Jun 2024 23:30:00 +0900 (JST)": "2024-06-04T23:30:00+09:00",
		"Tue, 4 Jun 2024 23:30:00 -0400 EDT":   "2024-06-04T23:30:00-04:00",
		"Tue, 4 Jun 2024 23:30:00 GMT+0100":    "2024-06-04T23:30:00+01:00",
		"Tue (day) , 4 jun 55 9 : 05 est":      "1955-06-04T09:05:00-05:00",
		"4-Jun-124 23:59:60 Q":                 "2024-06-04T23:59:59Z",
		"Tuesday, 04 June 2024 23:30":          "2024-06-04T23:30:00Z",
		"Tue Jun  4 23:30:00 2024":             "2024-06-04T23:30:00Z",
		"4 Jun 2024 11:30:00 PM":               "2024-06-04T23:30:00Z",
		"2024-06-04T23:30:00+02:00":            "2024-06-04T23:30:00+02:00",
		"31 Jun 2024 23:30:00 +0000":           "0001-01-01T00:00:00Z",
		"":                                     "0001-01-01T00:00:00Z",
	} {
		if got := mailDate(header).Format(time.RFC3339); got != want {
			t.Errorf("%q: got %s, want %s", header, got, want)
		}
	}
}

func TestMailFaults(t *testing.T) {
	for message, want := range map[string]string{
		"Subject: th\xe9\n\n":                                   "set encoding",
		"Content-Type: text/plain; charset=mine\n\nth\xe9":      `"mine"`,
		"Content-Transfer-Encoding: base64\n\nQUJDR":            "damaged",
		multipart("mixed", make([]string, maxParts)...):         "10000 parts",
		strings.Repeat("Content-Type: message/rfc822\n\n", 100): "50 deep",
	} {
		if _, err := ReadMail(strings.NewReader(message), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q", message, err, want)
		}
	}
}
