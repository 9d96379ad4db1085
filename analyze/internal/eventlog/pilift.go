package eventlog

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/tidwall/gjson"
)

// A piLifter takes the text of a tool result, which is most of a session's
// bytes, out of its line. gjson would scan it five times and copy it three; this
// way it is scanned once, and gjson parses the short line that is left.
type piLifter struct {
	buffer []byte
	text   string // of the line that was just shortened
}

const (
	minLifted, maxLifted = 512, 4 << 20 // bytes in a line
	piResultStart        = `"message":{"role":"toolResult",`
	piTextStart          = `"content":[{"type":"text","text":"`
	piTextEnd            = `"}]`
)

// shorten returns the line as a valid record with an empty text, or "" for any line that is not in the usual form.
func (l *piLifter) shorten(line []byte) string {
	if len(line) < minLifted || len(line) > maxLifted || !bytes.HasPrefix(line, []byte(`{"type":"message`)) {
		return ""
	}
	start := bytes.Index(line[:minLifted], []byte(piTextStart))
	if start < 0 {
		return ""
	}
	if head := line[:start]; !bytes.Contains(head, []byte(piResultStart)) || bytes.Count(head, []byte("{")) != 2 || bytes.IndexByte(head, '}') >= 0 {
		return ""
	}
	start += len(piTextStart)
	text, rest := l.unquote(line[start:])
	if !bytes.HasPrefix(rest, []byte(piTextEnd)) {
		return ""
	}
	short := string(line[:start]) + string(rest)
	if !valid(short) {
		return ""
	}
	l.text = string(text)
	return short
}

var escapes = [256]byte{'n': '\n', 't': '\t', 'r': '\r', 'b': '\b', 'f': '\f', '"': '"', '\\': '\\', '/': '/'}

// unquote decodes the inside of a JSON string, eight bytes at a time, up to the
// first byte that cannot be part of it. It leaves the last few bytes of in unread.
func (l *piLifter) unquote(in []byte) (text, rest []byte) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	if len(l.buffer) < len(in) {
		l.buffer = make([]byte, len(in))
	}
	out, i, n := l.buffer, 0, 0
	for i+8 <= len(in) {
		word := binary.LittleEndian.Uint64(in[i:])
		binary.LittleEndian.PutUint64(out[n:], word)
		special := ((word - ones*' ') | (word ^ ones*'"' - ones) | (word ^ ones*'\\' - ones)) &^ word & highs
		plain := bits.TrailingZeros64(special) / 8
		if i, n = i+plain, n+plain; special == 0 {
			continue
		}
		if in[i] != '\\' || i+1 == len(in) {
			break
		}
		if c := escapes[in[i+1]]; c != 0 {
			out[n], i, n = c, i+2, n+1
			continue
		}
		end := i
		for end+6 < len(in) && in[end] == '\\' && in[end+1] == 'u' {
			end += 6
		}
		quoted := `"` + string(in[i:end]) + `"`
		if end == i || !gjson.Valid(quoted) {
			break
		}
		i, n = end, n+copy(out[n:], gjson.Parse(quoted).Str)
	}
	return out[:n], in[i:]
}
