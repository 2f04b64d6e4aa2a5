package tree

import "slices"

func (f *File) is(s state) bool { return f.state&s != 0 }

// Active reports whether later steps should see the file.
func (f *File) Active() bool { return !f.is(stopped|stays|trashed) && !f.Dropped() }

// Dropped reports whether the file is out of the run: skipped, failed, or the job's own output.
func (f *File) Dropped() bool {
	if f.IsGroup() {
		return slices.ContainsFunc(f.more.from, (*File).Dropped)
	}
	standing := f.Source.Standing()
	return standing != In && (standing != Left || !f.is(rescued))
}

// Remaining returns the files that were not dropped.
func Remaining(files []*File) []*File { return Without(files, (*File).Dropped) }

// Without returns files without those that match. It leaves files as it is, and
// returns that very slice if none does, so neither may be changed.
func Without(files []*File, matches func(*File) bool) []*File {
	if !slices.ContainsFunc(files, matches) {
		return files
	}
	return slices.DeleteFunc(slices.Clone(files), matches)
}

// Stop ends the job for the file. What the steps so far did to it stands.
func (f *File) Stop() { f.state |= stopped }

// Resume lets a stopped file go on.
func (f *File) Resume() { f.state &^= stopped }

// Keep ends the job for the file, and unlike Stop, also any job that uses that one.
func (f *File) Keep(why string) { f.state, f.grow().why = f.state|stays, why }

// LetGo notes that a keep step, which the file has outgrown, passes it on.
func (f *File) LetGo(why string) { f.state, f.grow().why = f.state|expired, why }

// Stays reports whether a keep step holds on to the file, and why it does or does not. why is "" if none has seen it.
func (f *File) Stays() (yes bool, why string) { return f.is(stays), f.peek().why }

// Report notes that a check has found fault with the file.
func (f *File) Report() { f.state |= reported }

// Reported reports whether a check has found fault with the file.
func (f *File) Reported() bool { return f.is(reported) }

// Rescue lets the steps of on_error take a file that is out of the run.
func (f *File) Rescue() { f.state = f.state&^stopped | rescued }

// Rescued reports whether the file has been given to on_error.
func (f *File) Rescued() bool { return f.is(rescued) }

// Touch notes that the plan would differ without the file.
func (f *File) Touch() { f.state |= touched }

// Touched reports whether the plan would differ without the file.
func (f *File) Touched() bool { return f.is(touched) }

// Feed notes that an output is made from the file.
func (f *File) Feed() {
	f.state |= touched
	f.outputs = min(f.outputs, 254) + 1
}

// Feeds reports whether an output is made from the file.
func (f *File) Feeds() bool { return f.outputs > 0 }

// Made returns how many copies and outputs have been asked of the file so far.
func (f *File) Made() int { return int(f.outputs) + len(f.peek().needs) }

// LeaveOutput notes that the file leaves the job's reach, so that an output made from it may be all that is left of it.
func (f *File) LeaveOutput() { f.state |= fed }

// Trashed reports whether the file ends in the trash.
func (f *File) Trashed() bool { return f.is(trashed) }

// Deleted reports whether it is deleted instead. Such a file counts as Trashed too.
func (f *File) Deleted() bool { return f.is(trashed) && f.is(deleted) }

// Displaced reports whether it is trashed because another file takes its name.
func (f *File) Displaced() bool { return f.is(held) }

// Expire notes that the file is trashed by a condition which it did not meet when it arrived.
func (f *File) Expire() { f.state |= expired }

// Expired reports whether the file is trashed for its age or growth, or let go by a keep step.
func (f *File) Expired() bool { return f.is(expired) }

// Keeper returns the file of which f is trashed as a duplicate, or nil.
func (f *File) Keeper() *File { return f.peek().keeper }

// Spare keeps later steps from trashing the file, for the reason given.
func (f *File) Spare(why error) { f.grow().spared = why }

// Spared returns why the file must not be trashed, or nil.
func (f *File) Spared() error { return f.peek().spared }

// Moved reports whether the file is somewhere else than before the run.
func (f *File) Moved() bool { return f.is(moved) }

// place gives f another folder and name. Whether that is a move is noted here, since every pass asks it of each file several times.
func (f *File) place(d *Folder, name string) {
	f.Dir, f.Name, f.state = d, name, f.state&^moved
	if f.Source.OnDisk() && (d != f.Source.Dir || name != f.Source.name) {
		f.state |= moved
	}
}

// Rewritten reports whether the file has other bytes than before the run.
func (f *File) Rewritten() bool { return f.more != nil && f.more.body != nil }

// Changes reports whether the plan moves, rewrites or trashes a file that is on the disk.
func (f *File) Changes() bool {
	return f.Moved() || (f.is(trashed) || f.Rewritten()) && f.Source.OnDisk()
}

// Planned reports whether the file is one that this run will make.
func (f *File) Planned() bool { return f.is(planned) }

// Taken reports whether the file is one of the job's, as opposed to one that merely lies in a folder.
func (f *File) Taken() bool { return !f.is(foreign) && (!f.is(planned) || f.IsEntry()) }

// IsEntry reports whether the file comes out of an archive in this run.
func (f *File) IsEntry() bool { return f.Source.archive != nil }

// IsText reports whether the file is standard input or literal text, and so has no place to be changed in.
func (f *File) IsText() bool { return !f.Source.OnDisk() && !f.IsEntry() }

// Outermost returns the archive on the disk that f comes out of, or else f.
func (f *File) Outermost() *File {
	for f = f.Final(); f.IsEntry(); {
		f = f.more.from[0]
	}
	return f
}

// From returns the files that a planned file is made from.
func (f *File) From() []*File {
	if !f.is(planned) {
		return nil
	}
	return f.peek().from
}

// Generated reports whether f is written by the run, and is no mere copy.
func (f *File) Generated() bool { return f.is(planned) && !f.is(isCopy) }

// WillBeClaimed notes that f is an output which every run knows by its path alone.
func (f *File) WillBeClaimed() { f.state |= claimed }

// SureToBeClaimed reports whether WillBeClaimed has been called for f.
func (f *File) SureToBeClaimed() bool { return f.is(claimed) }

// Copied reports whether the run makes a copy of f.
func (f *File) Copied() bool { return f.is(copied) }

// IsCopy reports whether f is a copy that the run makes.
func (f *File) IsCopy() bool { return f.is(isCopy) }

// TookAway reports whether the pass has a file that LeaveOutput was called for.
func (v *View) TookAway() bool {
	return slices.ContainsFunc(v.files, func(f *File) bool { return f.is(fed) })
}
