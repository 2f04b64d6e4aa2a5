package preview

import (
	"fmt"
	"strings"

	"filemill/pipeline/plan"
	"filemill/rules/cost"
)

func (t *printer) totals(p *plan.Plan) {
	t.section()
	stats := statsOf(p)
	if m := p.Stats.Model; m.Calls+m.CacheHits > 0 || m.CharsRead > 0 {
		t.fitted("Summaries: ", modelCost(m))
	}
	var items []string
	forGood := len(matching(p.Ops, (*plan.Op).ForGood))
	for _, total := range []struct {
		n          int
		unit, what string
	}{
		{stats.Created, "", "to create"}, {stats.Replaced, "", "to replace"}, {stats.Appended, "", "to append to"},
		{stats.Copied, "", "to copy"}, {stats.Moved, "", "to move"}, {stats.Trashed, "", "to trash"},
		{stats.Deleted - forGood, "", "to delete"}, {forGood, "", "to delete for good (this cannot be undone)"}, {len(p.Kept), "", "kept"},
		{stats.FoldersMade, "folder", "to make"}, {stats.FoldersPruned, "folder", "to remove"}, {stats.Bookmarks, "bookmark", "to move"},
		{stats.Skipped, "", "skipped"}, {stats.Failed, "", "failed"}, {stats.Waiting, "", "left for the next run"},
		{p.Stats.LeftOut, "", "left out"}, {p.Stats.Presumed, "", "left out for being named like the job's outputs"},
	} {
		switch {
		case total.n == 0:
		case total.unit != "":
			items = append(items, count(total.n, total.unit)+" "+total.what)
		default:
			items = append(items, number(total.n)+" "+total.what)
		}
	}
	if t.cut {
		t.line(t.paint(dim, "Some of this is cut short; --full shows all."))
	}
	switch {
	case !p.Empty(), t.Printed && len(items) > 0:
		t.fitted("Total: ", items)
	case t.Printed:
	case len(items) > 0:
		t.fitted("Nothing to change: ", items)
	case p.Stats.Files == 0 && p.Undoes == "" && len(p.Inputs) > 0:
		t.line("Nothing to change. No file matched.")
	default:
		t.line("Nothing to change.")
	}
}

// fitted writes a label and its items, which on a terminal break between items.
func (t *printer) fitted(label string, items []string) {
	line, used := t.paint(bold, label)+items[0], len(label)+len(items[0])
	for _, item := range items[1:] {
		if t.Terminal && used+len(", ")+len(item) >= t.Width {
			t.line(line, ",")
			line, used = spaces(len(label))+item, len(label)+len(item)
		} else {
			line, used = line+", "+item, used+len(", ")+len(item)
		}
	}
	t.line(line)
}

func modelCost(m cost.Model) []string {
	items := []string{count(m.Calls, "model call"), count(m.CacheHits, "cache hit")}
	if m.Calls > 0 {
		items = append(items, count(m.TokensIn, "token")+" in", number(m.TokensOut)+" out")
	}
	if m.CharsRead > 0 && m.CharsSent > 0 {
		share := fmt.Sprintf("%.0f", 100*float64(m.CharsSent)/float64(m.CharsRead))
		if strings.HasPrefix(share, "0") {
			share = "under 1"
		}
		items = append(items, share+"% of the text sent")
	}
	if m.Truncated > 0 {
		items = append(items, number(m.Truncated)+" truncated")
	}
	return items
}
