package codec

func count[T any](items []T, ok func(T) bool) (n int) {
	for _, item := range items {
		if ok(item) {
			n++
		}
	}
	return n
}

func mostly[T any](items []T, ok func(T) bool) bool { return 2*count(items, ok) > len(items) }
func every[T any](items []T, ok func(T) bool) bool  { return count(items, ok) == len(items) }
