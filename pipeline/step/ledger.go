package step

// Expire says that f is trashed by a condition which it did not meet when it arrived.
func (f *File) Expire() { f.state |= expired }

// Outlived reports whether f has expired, and was there when output was last
// written: so it has fed that output before. output may be nil.
func (f *File) Outlived(output *Source) bool {
	if f.Final().state&expired == 0 || output == nil {
		return false
	}
	born, err := f.Source.born()
	if err != nil {
		return false
	}
	written, err := output.Stat()
	return err == nil && born.UnixNano() <= written.Modified
}

// Keeper returns the file of which f is trashed as a duplicate, or nil.
func (f *File) Keeper() *File {
	if f = f.Final(); f.more == nil {
		return nil
	}
	return f.more.keeper
}

// FirstLabel returns the Label that f had before the run.
func (f *File) FirstLabel() string { return f.labelAt(f.Source.dir, f.Source.name) }

// KeptLabel returns the Label under which f's bytes are after the run.
func (f *File) KeptLabel() string {
	if keeper := f.Keeper(); keeper != nil {
		return f.labelAt(keeper.Dir, keeper.Name)
	}
	return f.Final().Label()
}

func (f *File) labelAt(d *Folder, name string) string {
	return (&File{Source: f.Source, Dir: d, Name: name}).Label()
}
