package files

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"filemill/pipeline/fsys"
	"filemill/pipeline/scope"
	"filemill/pipeline/step"
	"filemill/pipeline/tree"
	"filemill/rules/files/retention"
	"filemill/rules/lang"
	"filemill/rules/option"
	"filemill/rules/value"
)

// Keep returns the action keep.
func Keep() step.Action {
	return step.Action{
		Name:    "keep",
		Summary: "Keep the files that a policy names from the later steps",
		Example: "filemill keep /var/backups --daily 7 --weekly 4 --monthly 12",
		New:     func() step.Options { return &keepOptions{by: option.Text{Value: "modified"}} },
	}
}

type keepOptions struct {
	policy        retention.Policy
	size, by, per option.Text
}

func (o *keepOptions) Declare(set *option.Set) {
	set.Int(&o.policy.Last, "last", "Keep this many of the newest files", 0).Short()
	set.Int(&o.policy.Daily, "daily", "Keep the newest file of each day, for this many days that have one", 0)
	set.Int(&o.policy.Weekly, "weekly", "The same for weeks, which start on Monday", 0)
	set.Int(&o.policy.Monthly, "monthly", "The same for months", 0)
	set.Int(&o.policy.Yearly, "yearly", "The same for years", 0)
	set.Text(&o.size, "size", "The most that the kept files of a series may take, as 500MB or 20GB. The oldest go first")
	set.Text(&o.by, "by", "The expression for a file's date. With name, it is the date in the name")
	set.Text(&o.per, "per", "The expression for a file's series. By default, its folder and its name with the date or count masked")
}

func (o *keepOptions) Build(b *step.Builder) step.Step {
	if o.size.Given {
		var err error
		if o.policy.Size, err = retention.ParseSize(o.size.Value); err != nil {
			b.Refuse(o.size.Pos, "%v", err)
		}
	} else if o.policy == (retention.Policy{}) {
		b.Refuse(b.Node.Pos, "keep needs something to keep: set last, daily, weekly, monthly, yearly or size")
	}
	b.Handle(step.Moves) // So that it sees the same items as the step that removes the rest.
	b.Node.Compares, o.by.Given = true, true
	k := &keeper{policy: o.policy, by: b.Expr(o.by, scope.OfFiles), per: b.Expr(o.per, scope.OfFiles)}
	b.KeepModelOut(o.by, k.by)
	b.KeepModelOut(o.per, k.per)
	return k
}

type keeper struct {
	policy  retention.Policy
	by, per *lang.Expr      // per may be nil
	busy    step.Memo[bool] // by a file's content, so that all passes agree
}

// candidate is a file or a set, as a policy sees it.
type candidate struct {
	retention.Item
	lead     *tree.File
	files    []*tree.File // with the lead
	series   string
	modified int64
	part     retention.Part
	home     string // the folder in which, or just below which, its full backup or its increments lie
	chain    string // what it shares with its full backup or its increments
}

func newestFirst(a, b *candidate) int {
	return cmp.Or(b.Time.Compare(a.Time), cmp.Compare(b.modified, a.modified), value.CompareText(b.lead.Name, a.lead.Name))
}

func (k *keeper) Plan(c *step.Context, b step.Batch) error {
	all := make([]*candidate, len(b.Files))
	err := c.Each(b.Files, func(m *lang.Machine, i int, f *tree.File) (err error) {
		all[i] = &candidate{lead: f, files: b.Files[i : i+1]}
		if b.Sets[f] != nil {
			all[i].files = b.Sets[f].Files
		}
		return k.describe(c, m, all[i])
	})
	if err != nil {
		return err
	}
	all, increments := splitIncrements(slices.DeleteFunc(all, func(it *candidate) bool { return it.lead.Dropped() }))
	series := map[string][]*candidate{}
	for _, it := range all {
		if it.Time.After(c.Now.Add(24 * time.Hour)) { // Counted, it would stay the newest until that date, and push real ones out.
			it.settle(retention.Verdict{Kept: true, Why: "dated in the future, so not counted"})
		} else {
			series[it.series] = append(series[it.series], it)
		}
	}
	for _, members := range series {
		k.judge(c, members)
	}
	followFullBackups(c, increments, all)
	if k.per == nil {
		warnOfLoners(c, all, series)
	}
	return nil
}

// warnOfLoners finds names that are alike and of different days, of which each is a series by itself. No policy would ever let one go.
func warnOfLoners(c *step.Context, all []*candidate, series map[string][]*candidate) {
	const fewest = 3
	days := map[string]map[string]bool{}
	for _, it := range all {
		if len(series[it.series]) != 1 {
			continue
		}
		like := retention.Likeness(it.lead.Dir.Join(it.lead.Name))
		if days[like] == nil {
			days[like] = map[string]bool{}
		}
		if day := it.Time.Format(time.DateOnly); !days[like][day] {
			if days[like][day] = true; len(days[like]) == fewest {
				c.Warn(it.lead, "lone_series", "is a series by itself, as are others like it, so all are kept: their paths differ in more than a name's date or count. "+
					"Say what makes a series, as in `per: dir`, or set `targets: folders` if each backup is a folder")
			}
		}
	}
}

func (k *keeper) describe(c *step.Context, m *lang.Machine, it *candidate) error {
	stamp, err := it.lead.Source.Content().Stat()
	if err != nil {
		return err
	}
	if it.Time, err = k.dateOf(m, it.lead, value.Calendar{Zone: c.Zone, Order: c.DateOrder}); err != nil {
		return err
	}
	series := retention.SeriesOf(it.lead.Name)
	it.modified, it.series = stamp.Modified, it.lead.Dir.Join(series)
	it.part, it.chain = retention.PartOf(series)
	it.home = it.lead.Dir.Path
	if part, rest := retention.PartOf(filepath.Base(it.home)); part != retention.Unnamed && rest == "" { // As full/ beside incr/.
		it.part, it.home = cmp.Or(it.part, part), filepath.Dir(it.home)
	}
	it.chain = filepath.Join(it.home, it.chain)
	if k.per != nil {
		per, err := m.Eval(k.per, it.lead, nil)
		if err != nil {
			return err
		} else if per.IsMissing() {
			return tree.Skipf("missing_value", "is left alone, because %s gives it no series", k.per)
		}
		it.series = per.String()
	}
	if it.lead.IsDir() && k.policy.Size == 0 { // To walk through the whole of every snapshot would take too long.
		if it.Size, err = fsys.BytesUpTo(fsys.Disk{}, it.lead.Source.Path(), retention.Telling); err != nil {
			it.Size = retention.Telling // What may not be looked into is not known to have failed.
		}
		it.HasData = it.Size > 0
		return nil
	}
	for _, f := range it.files {
		size, err := f.Size()
		if err != nil {
			return err
		}
		it.Size, it.HasData = it.Size+size, it.HasData || f == it.lead && size > 0
	}
	return nil
}

// dateOf takes a date, a text that is one, or a name that has one in it.
func (k *keeper) dateOf(m *lang.Machine, f *tree.File, dates value.Calendar) (time.Time, error) {
	zone := dates.Zone
	v, err := m.Eval(k.by, f, nil)
	if err != nil {
		return time.Time{}, err
	}
	date, err := dates.AsTime(v)
	if when, ok := date.Time(zone); ok && err == nil {
		return when.In(zone), nil
	} else if errors.Is(err, value.ErrAmbiguous) {
		return time.Time{}, err
	}
	if when, ok := retention.DateIn(v.String(), zone); ok {
		return when, nil
	}
	if found := value.FindDates(strings.ReplaceAll(v.String(), "_", " ")); len(found) == 1 && found[0] != v.String() { // As in "Büro 01.12.2026".
		date, err := dates.AsTime(value.OfText(found[0]))
		when, _ := date.Time(zone)
		return when, err
	}
	return time.Time{}, tree.Skipf("missing_value", "is left alone, because `by: %s` gives it no date", k.by)
}

// judge applies the policy to one series. Half a backup must not take the place of a whole one,
// so a file that would be kept and is in use stays without being counted.
func (k *keeper) judge(c *step.Context, members []*candidate) {
	slices.SortStableFunc(members, newestFirst)
	for {
		items := make([]retention.Item, len(members))
		for i, it := range members {
			items[i] = it.Item
		}
		verdicts := k.policy.Judge(items)
		var counted []*candidate
		for i, it := range members {
			isOldFolder := it.lead.IsDir() && len(counted) > 0 // To look through every snapshot would take too long.
			if verdicts[i].Kept && !isOldFolder && slices.ContainsFunc(it.files, func(f *tree.File) bool { return k.isInUse(c, f) }) {
				it.settle(retention.Verdict{Kept: true, Why: "still being written, so not counted"})
			} else {
				counted = append(counted, it)
			}
		}
		if len(counted) == len(members) {
			for i, it := range members {
				it.settle(verdicts[i])
			}
			if slices.ContainsFunc(items, func(earlier retention.Item) bool { return earlier.Dwarfs(items[0]) }) {
				c.Warn(members[0].lead, "tiny_backup", "is the newest of its series, and so much smaller than an earlier one that it may have failed")
			}
			return
		}
		members = counted
	}
}

func (k *keeper) isInUse(c *step.Context, f *tree.File) bool {
	busy, _ := k.busy.Get(f.Source.Content().ID, func() (bool, error) { return c.UseOf(f).Busy(), nil })
	return busy
}

func (it *candidate) settle(v retention.Verdict) {
	for _, f := range it.files {
		switch {
		case !v.Kept:
			f.LetGo(v.Why)
		case f == it.lead:
			f.Keep(v.Why)
		default:
			f.Keep("with " + it.lead.Name)
		}
	}
}
