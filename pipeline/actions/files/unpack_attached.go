package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"filemill/pipeline/facts"
	"filemill/pipeline/plan"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/content/archive"
	"filemill/rules/content/doc"
	"filemill/rules/content/media"
	"filemill/rules/files/naming"
	"filemill/rules/records/codec"
)

// mayHaveAttachments reports, by its name alone, whether f is worth a look. A mail in a Maildir has any name.
func (u *unpacker) mayHaveAttachments(f *tree.File) bool {
	kind := media.Type(f.Ext())
	return len(u.entries) > 0 && !f.IsDir() && kind != "archives" && kind != "images"
}

var maildirFlags = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[:;!]2,[A-Za-z]*$`) })

// namingItsFolder returns a mail under the name that `pattern` sees. That does not change when a mail
// program marks it as read. A mailbox such as Inbox would give its folder its own name, so that gets an ending.
func namingItsFolder(f *tree.File) *tree.File {
	f = f.Frozen()
	f.Name = cmp.Or(maildirFlags().ReplaceAllString(f.Name, ""), f.Name)
	if f.Ext() == "" {
		f.Name += "_attachments"
	}
	return f
}

// listAttached stages the files that are attached to a mail, a mailbox or a PDF, if `entries` matches them.
// What cannot be read gets a note and fails nothing, since f is more than its attachments, and later steps may want it.
func (u *unpacker) listAttached(c *step.Context, f *tree.File) (*contents, error) {
	all := &contents{Archive: &archive.Archive{}, origin: f.Source.Content().Origin()}
	stamp, err := f.Body().Stat()
	if err != nil {
		return nil, err
	}
	if all.arrived, err = f.Source.Content().Arrived(); err != nil {
		return nil, err
	}
	type file struct {
		name string
		sum  plan.Sum
	}
	staged, seen, namesakes := map[int]*plan.Content{}, map[file]bool{}, map[string]int{}
	all.stage = func() (map[int]*plan.Content, error) { return staged, nil }
	err = u.eachAttached(c, f, func(found doc.Attached) error {
		name := archive.AttachedName(found.Name, found.Kind, found.Data)
		switch wanted := u.entries.Matches("", name); {
		case found.Fault != nil && found.Kind == "":
			all.Notes = append(all.Notes, fmt.Sprintf("a message in it is left out: %v", found.Fault))
		case found.Fault != nil && wanted:
			all.Notes = append(all.Notes, fmt.Sprintf("%q is left out: %v", name, found.Fault))
		case !wanted && found.Sealed() != "":
			all.Notes = append(all.Notes, fmt.Sprintf("%q is %s, which is not opened: save its files from your mail program", name, found.Sealed()))
		case wanted:
			content, err := c.Stage.Copy(bytes.NewReader(found.Data))
			if err != nil || seen[file{name, content.Sum}] {
				return cmp.Or(err, c.Ctx.Err())
			}
			seen[file{name, content.Sum}] = true
			// The file gets the mail's time, which stays the same as the mailbox grows, and is as private as the mail.
			member := archive.File{Path: name, Size: content.Size, Mode: stamp.Mode.Perm() &^ 0o111, Modified: found.Sent, Content: len(staged)}
			if namesakes[naming.Fold(name)]++; namesakes[naming.Fold(name)] > 1 {
				member.Path = path.Join(strconv.Itoa(namesakes[naming.Fold(name)]), name)
			}
			staged[member.Content] = content
			all.chosen, all.bodies = append(all.chosen, member), append(all.bodies, all.body(member))
		}
		return c.Ctx.Err()
	})
	if err != nil {
		if step.NoteOf("", err).Code != "bad_content" || errors.Is(err, codec.ErrChanged) {
			return nil, err
		}
		all.Notes = append(all.Notes, "its attachments cannot be read: "+err.Error())
	}
	return all, nil
}

func (u *unpacker) eachAttached(c *step.Context, f *tree.File, each func(doc.Attached) error) error {
	if f.Ext() != "pdf" {
		in, err := c.Input(f.Body(), f.Name)
		if err != nil {
			return err
		}
		in.Fallback = ""                                                             // With one, all of a file would be read to tell its format.
		if format, _ := codec.FormatOf(in, codec.Options{}); format != codec.Email { // What has no format is no mail.
			return nil
		}
	}
	_, err := facts.Read(f.Body(), func(r *io.SectionReader) (struct{}, error) {
		if f.Ext() != "pdf" {
			return struct{}{}, doc.MailAttachments(r, u.encoding, each)
		}
		files, err := c.Docs.PDFAttachments(c.Ctx, r)
		for i := 0; err == nil && i < len(files); i++ {
			err = each(doc.Attached{Attachment: files[i]})
		}
		return struct{}{}, err
	})
	return err
}

// withAttachments returns all without the files from which there is nothing to take, and says what is wrong with any.
func withAttachments(c *step.Context, all []*unpacking) []*unpacking {
	return slices.DeleteFunc(all, func(a *unpacking) bool {
		if a.attached {
			a.warn(c)
		}
		return a.attached && len(a.chosen) == 0
	})
}

// gather puts the attachments that no step has moved away in the mail's folder, which is at top. Unlike an archive's,
// the folder is added to, since a mailbox grows: a file that is there already is not written again, and namesakes get numbers.
func (a *unpacking) gather(c *step.Context, top string) (err error) {
	var destinations []*destination
	for _, entry := range a.entries {
		if !entry.Dir.IsApart() || !isWanted(entry) {
			continue
		}
		to := &destination{file: entry}
		if to.dir, err = c.Folder(top); err == nil {
			err = c.Reserve(to.dir)
		}
		if err != nil {
			return err
		}
		to.spell(naming.Of(entry.Name), 1)
		destinations = append(destinations, to)
	}
	put := func(f *tree.File, d *tree.Folder, name string) error {
		c.Lift(f)
		c.Put(f, d, name)
		return nil
	}
	(&placer{onConflict: "number"}).placeAll(c, withoutPresent(c, destinations), put, nil)
	return nil
}
