// Package cost holds the tally that summaries add to and a plan reports, so that
// neither need know the other.
package cost

// Model is what the summaries of a run cost.
type Model struct {
	Calls, CacheHits     int
	TokensIn, TokensOut  int
	CharsRead, CharsSent int64
	Truncated            int // summaries made from a selection of their text
}
