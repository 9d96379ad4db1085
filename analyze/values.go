package analyze

import "math"

// optional turns a zero value into nil.
func optional[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// orZero turns nil into a zero value.
func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// one counts a condition that holds.
func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// first returns up to n leading items, never nil.
func first[T any](list []T, n int) []T { return append([]T{}, list[:min(len(list), n)]...) }

// rounded drops the noise that adding dollars leaves.
func rounded(spend float64) float64 { return math.Round(spend*1e8) / 1e8 }
