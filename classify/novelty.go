package classify

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
)

const (
	// maxEchoText is the length up to which a result is searched for the call's own arguments.
	maxEchoText  = 1024
	maxEchoWords = 16
)

// A novelty says how much of a result is new.
type novelty struct {
	key   uint64 // equal for results that are the same, in any order of lines or JSON members
	fresh int
}

// take measures a result against the lines in seen, and adds its own.
// With placed, a line's number is part of it: a search is asked where things are.
func (m *masker) take(text string, seen *hashSet, placed bool) novelty {
	var n novelty
	for line := range strings.Lines(withoutTempNames(text)) {
		if line = strings.TrimSpace(line); !placed {
			line = withoutLineNumber(line)
		}
		if line == "" {
			continue
		}
		hash := m.lineKey(line)
		n.key += hash
		if seen.add(hash) {
			n.fresh++
		}
	}
	return n
}

func (m *masker) lineKey(line string) uint64 {
	if !strings.HasPrefix(line, `{"`) {
		return m.hash(strings.TrimSuffix(line, ","))
	}
	var sum uint64
	for member := range strings.SplitSeq(line, ",") {
		member = strings.Trim(member, "{}[] ")
		for part := range strings.SplitSeq(member, "{") {
			sum += m.hash(part)
		}
	}
	return sum
}

// withoutEcho blanks the call's own arguments where a short text repeats them.
func withoutEcho(text string, c *Call, commands []Command) string {
	if len(text) > maxEchoText {
		return text
	}
	var words []string
	note := func(word string) {
		if word = strings.TrimSpace(word); len(word) >= 2 && len(words) < maxEchoWords && strings.Contains(text, word) {
			words = append(words, word)
		}
	}
	for _, arg := range c.Args {
		note(arg.Value)
	}
	for _, command := range commands {
		note(command.Name)
		for _, arg := range command.Args {
			note(arg)
		}
	}
	note(c.Path)
	slices.SortStableFunc(words, func(a, b string) int { return len(b) - len(a) })
	for _, word := range words {
		text = blankWord(text, word)
	}
	return text
}

// blankWord replaces word where it is not part of a longer one.
func blankWord(text, word string) string {
	for from := 0; ; {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return text
		}
		start, end := from+i, from+i+len(word)
		if start > 0 && isWordByte(text[start-1]) && isWordByte(word[0]) ||
			end < len(text) && isWordByte(text[end]) && isWordByte(word[len(word)-1]) {
			from = start + 1
			continue
		}
		text, from = text[:start]+"\x00"+text[end:], start+1
	}
}

// argsKey is equal for calls that ask the same.
func argsKey(c *Call) uint64 {
	key := xxh3.HashString(c.Tool)
	for _, arg := range c.Args {
		value := strings.TrimSpace(arg.Value)
		if arg.Value == c.Command {
			value = withoutRemarks(value)
		}
		if len(c.Args) == 1 || !startsWithAny(arg.Name, besideThePoint...) {
			key = mix(key, mix(xxh3.HashString(arg.Name), xxh3.HashString(value)))
		}
	}
	return key
}

// besideThePoint starts the names of arguments that are no part of the question.
var besideThePoint = []string{"timeout", "reason", "explanation", "request_id", "requestId", "nonce", "idempotency"}

// withoutRemarks drops the comment lines above a command, and the comment after a one-line command.
func withoutRemarks(command string) string {
	for strings.HasPrefix(command, "#") && strings.Contains(command, "\n") {
		_, command, _ = strings.Cut(command, "\n")
	}
	if code, remark, ok := strings.Cut(command, " # "); ok && !strings.ContainsAny(remark, "'\"\n") && !strings.Contains(code, "\n") {
		return strings.TrimSpace(code)
	}
	return command
}

// mix combines two hashes; their order matters.
func mix(a, b uint64) uint64 {
	a = (a ^ a>>31) * 0x9e3779b97f4a7c15
	return a ^ a>>29 + b
}
