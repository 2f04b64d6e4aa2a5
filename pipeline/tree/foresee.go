package tree

// A step that comes early sometimes needs to know what later ones do with a
// file. It is told what the earlier passes found, and if that proves wrong, the
// pass is void. So no step has to look at another.

// Renamed notes that a step gives f its name, whether or not that is a new one.
func (v *View) Renamed(f *File) {
	if f.Source.learned&(askedIfRenamed|willBeRenamed) == askedIfRenamed {
		v.Abandon()
	}
	f.Source.learned |= willBeRenamed
}

// WillBeRenamed reports whether any step gives f its name. Goroutines may call it for different files at once.
func (f *File) WillBeRenamed() bool {
	f.Source.learned |= askedIfRenamed
	return f.Source.learned&willBeRenamed != 0
}

// CopyAgain notes that the next run would copy the file as this one leaves it.
// It reports whether no earlier call has said so.
func (s *Source) CopyAgain() bool {
	news := s.learned&copiedAgain == 0
	s.learned |= copiedAgain
	return news
}

// WouldBeCopiedAgain reports whether CopyAgain has been called for f.
func (f *File) WouldBeCopiedAgain() bool { return f.Source.learned&copiedAgain != 0 }
