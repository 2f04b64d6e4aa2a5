package invoice

import (
	"context"
	"errors"
	"io"
	"slices"

	"filemill/rules/content/doc"
	"filemill/rules/content/page"
	"filemill/rules/content/picture"
	"filemill/rules/value"
)

// FromPaper reads a PDF or a picture by what its pages show. A scan is read
// several times, in different ways, and a value counts only if those agree.
func FromPaper(ctx context.Context, docs *doc.Reader, ext string, f *io.SectionReader, order value.Order) (Invoice, error) {
	written, err := docs.WithOCR(nil).Pages(ctx, ext, f, doc.Manner{Exact: true})
	if err != nil {
		return Invoice{}, err
	}
	in, notOne := FromPages(written, order)
	if !docs.HasOCR() && page.Text(written) == "" {
		return in, ErrScan
	}
	if in[Total].Text != "" || !docs.HasOCR() {
		return in, notOne
	}
	var readings []Invoice
	for attempt := range doc.Attempts {
		pages, err := docs.Pages(ctx, ext, f, doc.Manner{Exact: true, Attempt: attempt})
		if err != nil {
			return Invoice{}, err
		}
		if !slices.ContainsFunc(pages, func(p page.Page) bool { return p.Scanned }) {
			if attempt == 0 {
				return in, notOne
			}
			continue
		}
		read, err := FromPages(pages, order)
		if refused, ok := errors.AsType[*NotOne](err); ok {
			if refusedTwice := attempt > 0 && readings == nil && !refused.hasTotal; refused.certain || refusedTwice {
				return Invoice{}, err
			}
			notOne = err
			continue
		}
		var settled bool
		readings = append(readings, read)
		if in, settled = agree(readings); settled {
			break
		}
	}
	if readings == nil {
		return Invoice{}, notOne
	}
	return in, nil
}

// ErrScan says that a file shows no text, and that OCR is off.
var ErrScan = errors.New("it holds no text: set `ocr: true`, or give --ocr, to read a scan")

// ErrKind says that a file is a document of a kind that is not read.
var ErrKind = errors.New("this kind of document is not read: if it is an invoice, save it as PDF or DOCX")

// IsUnreadable reports whether err says that a file may well be an invoice, and that its text is out of reach.
func IsUnreadable(err error) bool {
	return errors.Is(err, ErrScan) || errors.Is(err, ErrKind) || errors.Is(err, picture.ErrFormat)
}

// votes is what one reading of a field counts for.
func (f Field) votes() int {
	switch {
	case f.checked:
		return 4
	case f.doubtful:
		return 1
	}
	return 2
}

// ballot is one value that a field was read as.
type ballot struct {
	Field
	key   string // what two readings must share to be the same value
	votes int
}

// countVotes returns the values that the readings have for a field, the one with the most votes first.
func countVotes(readings []Invoice, field int) (ballots []ballot) {
	for _, r := range readings {
		key := r[field].Text
		if field == Vendor {
			key = squeeze(fold(key))
		}
		if key == "" {
			continue
		}
		at := slices.IndexFunc(ballots, func(b ballot) bool { return b.key == key })
		if at < 0 {
			at, ballots = len(ballots), append(ballots, ballot{Field: r[field], key: key})
		}
		ballots[at].votes += r[field].votes()
	}
	slices.SortStableFunc(ballots, func(a, b ballot) int { return b.votes - a.votes })
	return ballots
}

// leastVotes is more than one unchecked reading has. A name or a number needs
// two sure ones, since almost any misreading of it is another name or number.
func leastVotes(field int) int {
	if field == Vendor || field == Number {
		return 4
	}
	return 3
}

// agree merges the readings of one scan. A value needs leastVotes, and twice
// as many as any other value; a vendor may have no sure rival. settled says that no further reading is needed.
func agree(readings []Invoice) (agreed Invoice, settled bool) {
	settled = len(readings) > 1
	for i := range agreed {
		ballots := countVotes(readings, i)
		switch {
		case len(ballots) == 0:
			agreed[i], settled = readings[0][i], settled && i != Date && i != Total
		case len(ballots) > 1 && (ballots[0].votes < 2*ballots[1].votes || i == Vendor && ballots[1].votes > 1):
			agreed[i], settled = absent("OCR read it as %s and as %s", value.Quote(ballots[0].Text), value.Quote(ballots[1].Text)), false
		case ballots[0].votes < leastVotes(i):
			agreed[i], settled = absent("OCR read %s, but not surely", value.Quote(ballots[0].Text)), false
		default:
			agreed[i], settled = ballots[0].Field, settled && len(ballots) == 1
		}
	}
	return agreed, settled
}
