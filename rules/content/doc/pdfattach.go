package doc

import (
	"context"
	"fmt"
	"io"

	"github.com/klippa-app/go-pdfium/requests"
)

// maxEmbedded is the limit on all the files in one PDF, once unpacked.
const maxEmbedded = 128 << 20

// Attachment is a file in a mail or a PDF.
type Attachment struct {
	Name string // as its sender wrote it, so it may be empty or like a path
	Data []byte
}

// PDFAttachments returns the files that are embedded in a PDF, such as the XML of an e-invoice.
func (r *Reader) PDFAttachments(ctx context.Context, f *io.SectionReader) (files []Attachment, err error) {
	err = r.pdf.with(ctx, f, func(_ context.Context, p openPDF) error {
		files, err = p.attachments()
		return err
	})
	return files, err
}

func (p openPDF) attachments() (files []Attachment, err error) {
	count, err := p.FPDFDoc_GetAttachmentCount(&requests.FPDFDoc_GetAttachmentCount{Document: p.document})
	if err != nil {
		return nil, pdfError(err)
	}
	if count.AttachmentCount > maxParts {
		return nil, fmt.Errorf("the PDF is over the limit of %d attached files", maxParts)
	}
	room := maxEmbedded
	for i := range count.AttachmentCount {
		found, err := p.FPDFDoc_GetAttachment(&requests.FPDFDoc_GetAttachment{Document: p.document, Index: i})
		if err != nil {
			return nil, pdfError(err)
		}
		file, err := p.FPDFAttachment_GetFile(&requests.FPDFAttachment_GetFile{Attachment: found.Attachment})
		if err != nil {
			return nil, pdfError(err)
		}
		if room -= len(file.Contents); room < 0 {
			return nil, tooLarge("what is attached to the PDF", maxEmbedded)
		}
		if len(file.Contents) == 0 { // It only refers to a file elsewhere.
			continue
		}
		attachment := Attachment{Data: file.Contents}
		if name, err := p.FPDFAttachment_GetName(&requests.FPDFAttachment_GetName{Attachment: found.Attachment}); err == nil {
			attachment.Name = name.Name
		}
		files = append(files, attachment)
	}
	return files, nil
}
