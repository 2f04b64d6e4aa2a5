package summarize

import (
	"context"
	"errors"
	"strings"

	"golang.org/x/sync/errgroup"

	"filemill/summarize/excerpt"
)

// ofParts takes notes on every part, then on the notes until they fit in one
// prompt, and summarizes those by the skill.
func (s *Summarizer) ofParts(ctx context.Context, r *Request) (string, error) {
	parts := r.Excerpt.Parts
	for len(parts) > 1 {
		notes := make([]string, len(parts))
		all, failed := errgroup.WithContext(ctx)
		all.SetLimit(max(1, s.Parallel))
		for i, part := range parts {
			all.Go(func() error {
				if failed.Err() != nil {
					return failed.Err()
				}
				note, err := s.noteOn(ctx, r, part)
				notes[i] = excerpt.Clip(note, r.MaxInput/2-1) // Two fit in a part, so each round has fewer.
				return err
			})
		}
		if err := all.Wait(); err != nil {
			return "", err
		}
		parts = pack(notes, r.MaxInput)
	}
	return s.ask(ctx, r, r.prompt(parts[0]))
}

// noteOn caches each note, so that an interrupted run, or a text that grew, starts where it left off.
func (s *Summarizer) noteOn(ctx context.Context, r *Request, part string) (string, error) {
	key := r.key(part, "")
	defer s.lock(key)()
	if note, ok := s.cached(key); ok {
		return note, nil
	}
	note, err := s.ask(ctx, r, r.partPrompt(part))
	if errors.Is(err, errNothingLeft) { // The part's own opening is a better note than none.
		note, err = part, nil
	}
	if err == nil {
		s.store(key, note)
	}
	return note, err
}

// pack joins notes into parts of at most budget characters.
func pack(notes []string, budget int) (parts []string) {
	for len(notes) > 0 {
		n, used := 1, length(notes[0])
		for ; n < len(notes) && used+1+length(notes[n]) <= budget; n++ {
			used += 1 + length(notes[n])
		}
		parts, notes = append(parts, strings.Join(notes[:n], "\n")), notes[n:]
	}
	return parts
}
