package doc

import (
	"fmt"
	"strings"
	"testing"
)

func partsOf(kind string, parts ...string) string {
	mark := fmt.Sprint(kind, len(strings.Join(parts, "")))
	return fmt.Sprintf("Content-Type: multipart/%s; boundary=%s\n\n--%[2]s\n%s\n--%[2]s--\n", kind, mark, strings.Join(parts, "\n--"+mark+"\n"))
}

func attachedCases() []struct{ name, mail, want string } {
	const bill = "Content-Type: application/pdf; name=a.pdf\nContent-Transfer-Encoding: base64\n\nJVBE\nRg=="
	const page, logo = "Content-Type: text/html\n\n<img src=\"cid:1\"><a href=\"cid:2\">", "Content-Type: image/png; name=logo.png\nContent-ID: <1>\n\n"
	inner := "From: b@example.com\n" + partsOf("mixed", "\nHello", bill)
	return []struct{ name, mail, want string }{
		{"plain", inner, `a.pdf "%PDF"`},
		{"CRLF and a BOM", "\ufeff" + strings.ReplaceAll(inner, "\n", "\r\n"), `a.pdf "%PDF"`},
		{"emlx", "99\n" + inner + `<?xml version="1.0"?><plist/>`, `a.pdf "%PDF"`},
		{"mailbox", "From b Mon Feb  2 10:00:00 2026\n" + inner + "\nFrom b Mon Feb  2 10:00:00 2026\n" + inner, `a.pdf "%PDF"a.pdf "%PDF"`},
		{"an empty mailbox", "", ``},
		{"nothing but the file", bill, `a.pdf "%PDF"`},
		{"a list's footer", bill + "\n\n-- \nTo leave the list, write to us.\n", `a.pdf "%PDF"`},
		{"forwarded", partsOf("mixed", "\nSee below", "Content-Type: message/rfc822\n\n"+inner), `a.pdf "%PDF"`},
		{"an encoded name", partsOf("mixed", "Content-Disposition: attachment; filename*=UTF-8''M%C3%A4rz.txt\n\nx"), `März.txt "x"`},
		{"no name", partsOf("mixed", "\nHello", "Content-Type: application/pdf\n\nx"), ` "x"`},
		{"signed", partsOf("signed", "\nHello", "Content-Type: application/pgp-signature\n\nx"), ``},
		{"a logo", partsOf("related", page, logo+"x"), ``},
		{"a logo among the files", partsOf("mixed", page, logo+"x", "Content-Type: image/png; name=b.png\nContent-ID: <2>\n\ny"), `b.png "y"`},
		{"a photo in the text", partsOf("related", page, logo+strings.Repeat("x", maxLogo+1)), `logo.png "xxxxxxxx"`},
		{"a PDF in the text", partsOf("related", page, "Content-ID: <1>\n"+bill), `a.pdf "%PDF"`},
		{"cut short", strings.Split(inner, "Rg==")[0], `a.pdf: the mail is cut short`},
		{"kept apart", partsOf("mixed", "Content-Type: application/pdf; name=a.pdf\nX-Apple-Content-Length: 9\n\n"), `a.pdf: the mail program keeps it apart from the mail`},
	}
}

func TestMailAttachments(t *testing.T) {
	for _, c := range attachedCases() {
		got := ""
		err := MailAttachments(strings.NewReader(c.mail), "", func(a Attached) error {
			if a.Fault != nil {
				got += fmt.Sprintf("%s: %v", a.Name, a.Fault)
			} else {
				got += fmt.Sprintf("%s %.8q", a.Name, a.Data)
			}
			return nil
		})
		if got != c.want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", c.name, got, err, c.want)
		}
	}
}

func FuzzMailAttachments(f *testing.F) {
	for _, c := range attachedCases() {
		f.Add(c.mail[:min(len(c.mail), 1000)])
	}
	f.Fuzz(func(t *testing.T, mail string) {
		_ = MailAttachments(strings.NewReader(mail), "", func(a Attached) error {
			if len(a.Data) > len(mail) {
				t.Errorf("%q has more bytes than its mail", a.Name)
			}
			return nil
		})
	})
}
