package step

type pending struct {
	step  string
	files []*File
	do    func(files []*File) error
}

// Later has do called once every step has run, for work that is named after
// files. It gets each as it is now or, if the job's next run will find it under
// another name, as that run will: so both come to the same.
func (r *Run) Later(files []*File, do func(files []*File) error) {
	r.later = append(r.later, pending{step: r.Step, files: freeze(files), do: do})
}

func freeze(files []*File) []*File {
	frozen := make([]*File, len(files))
	for i, f := range files {
		frozen[i] = f.Frozen()
		f.state |= touched
		f.outputs++
	}
	return frozen
}

// Finish does what the steps left for later.
func (r *Run) Finish() error {
	for _, p := range r.later {
		if r.Again() {
			return nil
		}
		for _, f := range p.files {
			if end := f.live; !end.Trashed() && (end.Dir != f.Dir || end.Name != f.Name || end.Body() != f.Body()) && r.IsInput(end) {
				f.Dir, f.Name, f.grow().body = end.Dir, end.Name, end.Body()
			}
		}
		r.Step = p.step
		if err := p.do(Kept(p.files)); err != nil {
			return err
		}
	}
	return nil
}
