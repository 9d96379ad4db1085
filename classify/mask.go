package classify

import (
	"strings"

	"github.com/zeebo/xxh3"
)

// A masker hashes lines without the parts that change by themselves: times,
// durations, ids, addresses and temporary names. Other numbers measure
// something, so they stay.
type masker struct {
	buffer []byte
}

func (m *masker) hash(line string) uint64 {
	first := indexDigit(line)
	if first < 0 && !strings.Contains(line, "/tmp") {
		return xxh3.HashString(line)
	}
	out, copied := m.buffer[:0], 0
	for i := 0; i < len(line); {
		if !isWordByte(line[i]) {
			i++
			continue
		}
		end, digits := i, 0
		for ; end < len(line) && isWordByte(line[end]); end++ {
			if isDigit(line[end]) {
				digits++
			}
		}
		if digits > 0 || i > 0 && line[i-1] == '/' {
			if n := volatileLength(line[:i], line[i:], end-i, digits); n > 0 {
				out = append(append(out, line[copied:i]...), '#')
				end = i + n
				copied = end
			}
		}
		i = end
	}
	if copied == 0 {
		return xxh3.HashString(line)
	}
	m.buffer = append(out, line[copied:]...)
	return xxh3.Hash(m.buffer)
}

// volatileLength returns how much of rest, whose first word has the given
// length and digits, changes by itself.
func volatileLength(before, rest string, length, digits int) int {
	word := rest[:length]
	switch {
	case strings.HasSuffix(before, "/tmp/") || strings.HasSuffix(before, "/T/"):
		name := rest[:spanOf(rest, func(c byte) bool { return isWordByte(c) || c == '-' || c == '_' || c == '.' })]
		if strings.HasPrefix(name, "tmp") || len(name) >= 10 && looksRandom(name) {
			return len(name)
		}
		return 0
	case digits == 0:
		return 0
	case length == 8 && matchesShape(rest[8:], "-xxxx-xxxx-xxxx-xxxxxxxxxxxx"):
		return 36
	case matchesShape(rest, "dddd-dd-dd") || matchesShape(rest, "dd:dd:dd") || matchesShape(rest, "d:dd:dd"):
		return spanOf(rest, func(c byte) bool { return isDigit(c) || strings.IndexByte("-:.+TZ", c) >= 0 })
	case isOpaqueID(word, digits):
		return length
	}
	if n := durationLength(rest); n > 0 {
		return n
	}
	if namesVolatile(before) {
		return spanOf(rest, func(c byte) bool { return isWordByte(c) || c == '.' || c == '-' })
	}
	return 0
}

func isOpaqueID(word string, digits int) bool {
	switch n := len(word); {
	case n < 7:
		return false
	case strings.HasPrefix(word, "0x"):
		return n >= 10
	case digits == n:
		return (n == 10 || n == 13) && word[0] == '1' && word[1] >= '5' // Unix time
	case n == 40 || n == 64:
		return false // a checksum tells content apart
	case n >= 12:
		return spanOf(word, isHex) == n || looksRandom(word)
	default:
		return false
	}
}

// looksRandom reports whether letters and digits alternate more than they do in a name.
func looksRandom(word string) bool {
	switches := 0
	for i := 1; i < len(word); i++ {
		if isDigit(word[i]) != isDigit(word[i-1]) {
			switches++
		}
	}
	return switches >= 4
}

func durationLength(rest string) int {
	n := spanOf(rest, func(c byte) bool { return isDigit(c) || c == '.' })
	if n == 0 {
		return 0
	}
	unit := strings.TrimPrefix(rest[n:], " ")
	if len(unit) > 1 && unit[0] == 'm' && isDigit(unit[1]) { // 1m30s
		return len(rest) - len(unit) + spanOf(unit, func(c byte) bool { return isWordByte(c) || c == '.' })
	}
	switch name := unit[:spanOf(unit, isWordByte)]; name {
	case "s", "ms", "us", "ns", "sec", "secs", "second", "seconds":
		return len(rest) - len(unit) + len(name)
	}
	return 0
}

// volatileLabels end the names of values that change by themselves.
var volatileLabels = [...]string{
	"pid", "pgid", "process", "attempt", "retry", "elapsed", "duration", "_ms", "took", "timestamp", "seed",
	"request_id", "requestid", "request id", "request-id", "trace_id", "traceid", "trace id", "reference", "ray id",
	"sh: line", "eval: line",
}

func namesVolatile(before string) bool {
	end := len(before)
	for end > 0 && !isWordByte(before[end-1]) && len(before)-end < 4 {
		end--
	}
	if end < 3 {
		return false
	}
	last := before[end-1] | 0x20
	for _, label := range volatileLabels {
		start := end - len(label)
		if last == label[len(label)-1] && start >= 0 && strings.EqualFold(before[start:end], label) &&
			(len(label) > 4 || label[0] == '_' || start == 0 || !isWordByte(before[start-1])) {
			return true
		}
	}
	return false
}

// matchesShape reports whether text starts like shape, in which d is a digit and x a hex digit.
func matchesShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		if c, want := text[i], shape[i]; !(want == 'd' && isDigit(c) || want == 'x' && isHex(c) || want == c && !isWordByte(c)) {
			return false
		}
	}
	return true
}

// withoutLineNumber drops the number that viewers put before a line of a file,
// so that a line stays the same when an edit above it moves it.
func withoutLineNumber(line string) string {
	n := spanOf(line, isDigit)
	if n == 0 || n == len(line) || matchesShape(line[n:], ":dd:") {
		return line
	}
	for _, separator := range [...]string{":", "\t", "→", "|"} {
		if rest, ok := strings.CutPrefix(line[n:], separator); ok {
			return strings.TrimSpace(rest)
		}
	}
	return line
}

func spanOf(text string, in func(byte) bool) int {
	n := 0
	for n < len(text) && in(text[n]) {
		n++
	}
	return n
}

func indexDigit(text string) int {
	for i := range len(text) {
		if isDigit(text[i]) {
			return i
		}
	}
	return -1
}

func isDigit(c byte) bool    { return c-'0' <= 9 }
func isHex(c byte) bool      { return isDigit(c) || c|0x20-'a' <= 5 }
func isWordByte(c byte) bool { return isDigit(c) || c|0x20-'a' <= 25 }
