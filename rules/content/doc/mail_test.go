package doc

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

const mixedMail = `From: =?gb2312?B?1cXI/Q==?= <zhang@example.com>
To: ann@example.com,
 bob@example.com
Subject: =?utf-8?q?Caf=C3=A9?= bill
Date: Fri, 3 May 2024 00:30:00 +0200
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

<style>p{}</style><p>Gr=FC=DFe</p><table><tr><td>Total<td>12.50</table>
--b
Content-Type: application/pdf
Content-Disposition: attachment; filename*=utf-8''r%C3%A9sum%C3%A9.pdf

x
--b--
`

func TestReadMail(t *testing.T) {
	want := &Mail{From: "张三 <zhang@example.com>", To: "ann@example.com, bob@example.com", Subject: "Café bill",
		Body: "Grüße\n\nTotal\t12.50", Attachments: []string{"résumé.pdf"}}
	for _, saved := range []string{mixedMail, strings.ReplaceAll(mixedMail, "\n", "\r"),
		"\ufeff" + strings.ReplaceAll(mixedMail, "\n", "\r\n"), "From x Fri May 3 00:30:00 2024\n" + mixedMail} {
		got, err := ReadMail(strings.NewReader(saved), "")
		if err != nil {
			t.Fatal(err)
		}
		if want.Date, want.body = got.Date, got.body; !reflect.DeepEqual(got, want) || got.Date.Format(time.RFC3339) != "2024-05-03T00:30:00+02:00" {
			t.Errorf("got %+v", got)
		}
	}
}

func TestMailAsDocument(t *testing.T) {
	text, markdown := both(t, NewReader(Cache{}), "eml", []byte("Subject: Hi\nFrom: a@example.com\n\none\n  two\n\n<b>three</b>\n"))
	if want := "Subject: Hi\nFrom: a@example.com\n\none\n  two\n\n<b>three</b>\n"; text != want {
		t.Errorf("got %q", text)
	}
	if want := "**Subject:** Hi  \n**From:** a@example.com\n\none  \ntwo\n\n&lt;b&gt;three&lt;/b&gt;\n"; markdown != want {
		t.Errorf("got %q", markdown)
	}
}

func split(mbox string) (messages []string, err error) {
	err = SplitMbox(iotest.HalfReader(strings.NewReader(mbox)), func(message []byte, line int) error {
		messages = append(messages, fmt.Sprintf("%d %s", line, message))
		return nil
	})
	return messages, err
}

func TestSplitMbox(t *testing.T) {
	const mark = "From a@example.com Fri May  3 00:30:00 2024\n"
	long := strings.Repeat("x", 200_000)
	for mbox, want := range map[string][]string{
		"": nil,
		mark + "A: 1\n\n>From here\n>>From there\n\n" + mark + "B: 2\n\nend":   {"1 A: 1\n\nFrom here\n>From there\n", "7 B: 2\n\nend"},
		mark + "A: 1\n\nFrom now on\nNote: x\n\nFrom 9:00 on 3 May 2024\nok\n": {"1 A: 1\n\nFrom now on\nNote: x\n\nFrom 9:00 on 3 May 2024\nok\n"},
		"\ufeffFrom -\r\nA: 1\r\n\r\nFrom -\r\nB: 2\r\n":                       {"1 A: 1\r\n", "4 B: 2\r\n"},
		"\n" + mark + "A: " + long + "\n" + mark + "B: 2\n":                    {"2 A: " + long + "\n", "4 B: 2\n"},
	} {
		if got, err := split(mbox); err != nil || !slices.Equal(got, want) {
			t.Errorf("%.90q: got %.90q, %v", mbox, got, err)
		}
	}
	if _, err := split("\nhello\n"); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
		t.Errorf("not a mailbox: %v", err)
	}
}

func FuzzMail(f *testing.F) {
	f.Add("From -\n" + mixedMail + "\nFrom -\nA: 1\n\n>From x\n")
	f.Add(multipart("mixed", "Content-Type: message/rfc822\n\n"+multipart("alternative", "\na", "Content-Transfer-Encoding: base64\n\nYQ==")))
	f.Fuzz(func(t *testing.T, mbox string) {
		if messages, _ := split(mbox); len(messages) > strings.Count(mbox, "From ") {
			t.Errorf("%d messages", len(messages))
		}
		fuzzBoth(t, "eml", []byte(mbox))
	})
}

func TestAMessageOverTheLimitSparesTheNext(t *testing.T) {
	readers := []io.Reader{strings.NewReader("From -\nSubject: large\nContent-Type: image/png\n\n")}
	for megabyte := strings.Repeat("x", 1<<20) + "\n"; len(readers) < maxMail>>20+3; {
		readers = append(readers, strings.NewReader(megabyte))
	}
	var got []string
	err := SplitMbox(io.MultiReader(append(readers, strings.NewReader("From -\nSubject: small\n"))...), func(message []byte, _ int) error {
		m := ParseMail(message, "")
		got = append(got, fmt.Sprint(m.Subject, ": ", m.Fault))
		return nil
	})
	if want := []string{"large: the message is over the limit of 128 MB", "small: <nil>"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
