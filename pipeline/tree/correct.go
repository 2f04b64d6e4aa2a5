package tree

// Reprieve takes f back out of the trash. It stays lifted, and must be put somewhere.
func (v *View) Reprieve(f *File) {
	f.state &^= trashed | held | expired
	if f.more != nil {
		f.more.keeper = nil
	}
}

// LiftCopy is Lift for a copy that the pass has planned. It must then be given to PutCopy.
func (v *View) LiftCopy(made *File) { made.Dir.view.entries.remove(made) }

// PutCopy is Put for such a copy.
func (v *View) PutCopy(made *File, d *Folder, name string) {
	v.Put(made, d, name)
	v.ops[made.more.op].To = d.at(name)
}
