package files_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"filemill/internal/jobtest"
)

func attachment(name, data string) string {
	return "Content-Type: application/octet-stream\nContent-Disposition: attachment; filename=\"" + name + "\"\n" +
		"Content-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(data))
}

func mailWith(parts ...string) string {
	return "From: a@example.com\nDate: Mon, 2 Feb 2026 10:00:00 +0000\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHello\n--b\n" +
		strings.Join(parts, "\n--b\n") + "\n--b--\n"
}

func mailbox(mails ...string) (box string) {
	for _, mail := range mails {
		box += "From a@example.com Mon Feb  2 10:00:00 2026\n" + mail + "\n"
	}
	return box
}

func TestAttachments(t *testing.T) {
	const job = `steps: [{unpack: {entries: "*.txt"}}]`
	one, two, three := mailWith(attachment("a.txt", "1")), mailWith(attachment("a.txt", "2")), mailWith(attachment("a.txt", "3"))
	jobtest.Run(t, []jobtest.Case{
		{Name: "need entries", Job: `steps: [unpack]`, Files: files{"in/m.eml": one}},
		{Name: "go into a folder", Job: "recursive: true\n" + job,
			Files: files{"in/m.eml": mailWith(attachment("a.txt", "1"), attachment("a.txt", "2"), attachment("a.txt", "1"), attachment("B.TXT", "b"), attachment("c.csv", "c"),
				attachment("../../up.txt", "u"), attachment("", "no name")), "in/none.eml": mailWith(attachment("c.csv", "c")), "in/note.txt": "Hello"},
			Changes: files{"in/m/a.txt": "1", "in/m/a_2.txt": "2", "in/m/B.TXT": "b", "in/m/up.txt": "u", "in/m/attachment.txt": "no name"}},
		{Name: "that are mail are not opened by the next run", Job: "recursive: true\n" + `steps: [{unpack: {entries: "*"}}]`,
			Files: files{"in/m.eml": mailWith(attachment("f.eml", one))}, Changes: files{"in/m/f.eml": one, "in/m/a.txt": "1"}},
		{Name: "of a mailbox that grows and shrinks", Job: job, Files: files{"in/Inbox": mailbox(one, two)}, Changes: files{"in/Inbox_attachments/a.txt": "1", "in/Inbox_attachments/a_2.txt": "2"},
			Then: &jobtest.Case{Files: files{"in/Inbox": mailbox(two, three, two)}, Changes: files{"in/Inbox_attachments/a_3.txt": "3"}}},
		{Name: "keep their name and have their mail's date", Job: `steps: [{unpack: {entries: "*.txt", then: [{rename: "../out/{modified:%F}_{name}"}]}}]`,
			Files: files{"in/all.mbox": mailbox(one, two)}, Changes: files{"out/2026-02-02_a.txt": "1", "out/2026-02-02_a_2.txt": "2"},
			Then: &jobtest.Case{Files: files{"in/all.mbox": mailbox(three, two)}, Changes: files{"out/2026-02-02_a_3.txt": "3"}}},
		{Name: "in a Maildir", Job: "recursive: true\n" + `steps: [{unpack: {entries: "*.txt", pattern: ../out/}}]`,
			Files: files{"in/new/17.M1.example.org": one}, Changes: files{"out/17.M1.example/a.txt": "1"},
			Then: &jobtest.Case{Files: files{"in/cur/17.M1.example.org;2,RS": one}}},
		{Name: "in an archive", Job: `steps: [{unpack: {then: [{unpack: {entries: "*.txt"}}]}}]`,
			Files: files{"in/z.zip": jobtest.Zip(files{"m.eml": one})}, Changes: files{"in/z/m.eml": one, "in/m/a.txt": "1"}},
		{Name: "in an archive that keeps the mail", Job: `steps: [{unpack: {then: [{unpack: {entries: "*.txt"}}, trash]}}, trash]`,
			Files: files{"in/z.zip": jobtest.Zip(files{"m.eml": one})}, Changes: files{"in/m/a.txt": "1"}, Notes: []string{"archive_entry in/z.zip: is not trashed"}},
		{Name: "that are archives", Job: `steps: [{unpack: {entries: "*.zip", then: [{unpack: {then: [{rename: ../out/}]}}, trash]}}]`,
			Files: files{"in/m.eml": mailWith(attachment("z.zip", jobtest.Zip(files{"a.txt": "1"})))}, Changes: files{"out/a.txt": "1"}},
		{Name: "do not let their mail be trashed", Job: `steps: [{unpack: {entries: "*"}}, trash]`, Files: files{"in/m.eml": one}, Changes: files{"in/m/a.txt": "1"},
			Notes: []string{"archive_entry in/m.eml: is not trashed, because it holds more than its attachments"}},
		{Name: "let it be moved", Job: `steps: [{unpack: {entries: "*"}}, {rename: ../done/}]`, Files: files{"in/m.eml": one},
			Changes: files{"in/m/a.txt": "1", "in/m.eml": gone, "done/m.eml": one}},
		{Name: "that are out of reach", Job: job,
			Files: files{"in/a.eml": mailWith(attachment("winmail.dat", "\x78\x9f\x3e\x22..")), "in/b.eml": mailWith("Content-Type: application/pkcs7-mime; name=smime.p7m\n\n..")},
			Notes: []string{`archive_entry in/a.eml: "winmail.dat" is Outlook's own wrapping, which is not opened`, `archive_entry in/b.eml: "smime.p7m" is an encrypted or signed wrapping`}},
		{Name: "that are damaged", Job: job, Files: files{"in/all.mbox": mailbox(one, strings.TrimSuffix(mailWith(attachment("b.txt", "long")), "==\n--b--\n")), "in/x.eml": "no mail"},
			Changes: files{"in/all/a.txt": "1"},
			Notes:   []string{`archive_entry in/all.mbox: "b.txt" is left out: the mail is cut short`, "archive_entry in/x.eml: its attachments cannot be read: the file is not an email"}},
	})
}

func TestInvoicesInMailAreFiledOnce(t *testing.T) {
	const file = `
    - extract:
        fields: {vendor: 'From (\w+)', number: 'Invoice (\d+)', issued: 'Date (\S+)'}
        types: {issued: date}
        where: number != nil
        enable_warning: false
    - {trash: true, when: count == 0 && ATTACHED}
    - when: count > 0
      steps:
      - rename: {pattern: "{issued:%Y}/{issued}_{vendor}_{number}", on_conflict: dedupe}
      - format: {to: ledger.csv, mode: append, key: [vendor, number]}`
	job := "recursive: true\nsteps:\n- when: ext == 'txt'\n  stop: true\n  steps:" + strings.ReplaceAll(file, "ATTACHED", "false") +
		"\n- unpack:\n    entries: '*.txt'\n    then:" + strings.ReplaceAll(file, "ATTACHED", "true")
	const a, b, c = "From Acme\nInvoice 1\nDate 2026-01-05\n", "From Bolt\nInvoice 2\nDate 2025-12-30\n", "From Acme\nInvoice 3\nDate 2026-02-01\n"
	const atA, atB, atC = "2026/2026-01-05_Acme_1.txt", "2025/2025-12-30_Bolt_2.txt", "2026/2026-02-01_Acme_3.txt"
	const header, rowA, rowB, rowC = "vendor,number,issued,file\n", "Acme,1,2026-01-05," + atA + "\n", "Bolt,2,2025-12-30," + atB + "\n", "Acme,3,2026-02-01," + atC + "\n"
	terms := attachment("terms.txt", "Our terms")
	first := mailWith(attachment("bill.txt", a), terms)
	jobtest.Run(t, []jobtest.Case{
		{Name: "no invoice", Job: job, Files: files{"in/m.eml": mailWith(terms), "in/note.txt": "Hello"}},
		{Name: "twice in mail, and loose", Job: job,
			Files:   files{"in/1.eml": first, "in/2.eml": mailWith(attachment("copy.txt", a), attachment("bill.txt", b)), "in/3.eml": mailWith(attachment("b.txt", b)), "in/loose.txt": a},
			Changes: files{"in/loose.txt": gone, "in/" + atA: a, "in/" + atB: b, "in/ledger.csv": header + rowA + rowB},
			Then:    &jobtest.Case{Files: files{"in/again.txt": b, "in/4.eml": first}, Changes: files{"in/again.txt": gone}, Then: &jobtest.Case{}}},
		{Name: "a mailbox that grows", Job: job, Files: files{"in/all.mbox": mailbox(first)}, Changes: files{"in/" + atA: a, "in/ledger.csv": header + rowA},
			Then: &jobtest.Case{Files: files{"in/all.mbox": mailbox(first, mailWith(attachment("bill.txt", c)), first)},
				Changes: files{"in/" + atC: c, "in/ledger.csv": header + rowA + rowC}, Then: &jobtest.Case{}}},
	})
}
