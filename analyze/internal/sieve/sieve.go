// Package sieve rules out, in one pass over a text, that it holds any of many phrases.
package sieve

import "encoding/binary"

const (
	window    = 8 // bytes
	indexBits = 14
	lowerCase = 0x2020202020202020
)

// A Sieve has one bit set for the way in which each of its phrases ends.
type Sieve [1 << indexBits / 8]uint8

// Add adds phrases of eight bytes or more.
func (s *Sieve) Add(phrases ...string) {
	for _, phrase := range phrases {
		i := index(phrase[len(phrase)-window:])
		s[i/8] |= 1 << (i % 8)
	}
}

// MayMatch is false only if text holds none of the phrases, whatever the case of its ASCII letters.
func (s *Sieve) MayMatch(text string) bool {
	for ; len(text) >= window; text = text[1:] {
		if i := index(text); s[i/8]&(1<<(i%8)) != 0 {
			return true
		}
	}
	return false
}

func index(text string) uint64 {
	return (binary.LittleEndian.Uint64([]byte(text[:window])) | lowerCase) * 0x9e3779b97f4a7c15 >> (64 - indexBits)
}
