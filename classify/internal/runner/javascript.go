package runner

import (
	"path"
	"strings"
)

// readJavaScript reads jest, vitest, mocha and node --test. Each of them names a case now with
// and now without its suites, so only the last part of a name is kept. Many other
// programs print ticks and crosses: those alone are not recognised.
func readJavaScript(t *tally, l line) {
	mark, rest, _ := strings.Cut(l.text, " ")
	rest = strings.TrimSpace(rest)
	switch mark {
	case "Tests:", "Tests":
		if c, ok := readCounts(rest); ok && (strings.HasSuffix(rest, " total") || mark == "Tests" && strings.HasSuffix(rest, ")")) {
			t.addTotals(c)
		}
	case "ℹ":
		readNodeTotal(t, rest)
	case "▶":
		t.record(caseTitle(rest), container)
	case "✓", "✔", "√":
		t.recordTitle(rest, passed)
	case "✕", "✖", "×", "✗":
		if rest == "failing tests:" {
			t.recognised = true
		} else {
			t.recordTitle(rest, failed)
		}
	case "●":
		if rest == "Test suite failed to run" {
			t.recognised, t.partial = true, true
		} else if rest != "Console" && !strings.HasSuffix(rest, ":") {
			t.recordTitle(rest, failed)
		}
	case "PASS", "FAIL":
		if !isScriptFile(before(rest, " ")) {
			return
		}
		t.recognised = true
		t.partial = t.partial || strings.HasSuffix(rest, " ]") // vitest: the file did not load
		if strings.Contains(rest, " > ") {
			t.recordTitle(rest, verdictOf(mark))
		}
	default:
		if word := before(rest, " ("); word == "passing" && word != rest || t.hasTotals && (rest == "failing" || rest == "pending") {
			if c, ok := readCounts(l.text); ok {
				t.addTotals(c)
			}
		}
	}
}

func (t *tally) recordTitle(title string, v verdict) {
	if strings.HasSuffix(title, "ms)") && !strings.HasSuffix(title, " ms)") && strings.Contains(afterLast(title, " ("), ".") {
		t.recognised = true // only node times a case in fractions of a millisecond
	}
	switch name := caseTitle(title); {
	case strings.Contains(title, " # SKIP") || strings.Contains(title, " # TODO"):
		t.record(name, skipped)
	case isScriptFile(before(name, " (")):
		t.partial = t.partial || v == failed && isScriptFile(name) // node: the file did not load
	default:
		t.record(name, v)
	}
}

// caseTitle takes the suites and the duration off a title.
func caseTitle(s string) string {
	s = before(afterLast(afterLast(s, " › "), " > "), " # ")
	i := strings.LastIndex(s, " (")
	if !strings.HasSuffix(s, ")") {
		i = strings.LastIndexByte(s, ' ')
	}
	if i > 0 {
		if unit := strings.TrimLeft(s[i:], " (."+digits); strings.ContainsAny(s[i:], digits) && (unit == "ms" || unit == "ms)" || unit == "s)") {
			return s[:i]
		}
	}
	return s
}

func isScriptFile(s string) bool {
	switch path.Ext(s) {
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return !strings.Contains(s, " ")
	}
	return false
}

// readNodeTotal reads one line, such as "pass 9", of a summary that has a line for each verdict.
func readNodeTotal(t *tally, s string) {
	word, rest, _ := strings.Cut(s, " ")
	if n := number(strings.TrimSpace(rest)); n >= 0 {
		var c counts
		c.add(verdictOf(word), n)
		if word == "pass" || t.hasTotals {
			t.addTotals(c)
		}
	}
}

func readTAP(t *tally, l line) {
	s, v := l.text, passed
	switch {
	case strings.HasPrefix(s, "# "):
		readNodeTotal(t, s[len("# "):])
		return
	case strings.HasPrefix(s, "Bail out!"):
		t.partial = true
		return
	case strings.HasPrefix(s, "1..") && l.indent == 0:
		t.headings = numberAfter(s, "1..")
	default:
		if strings.HasPrefix(s, "not ") {
			s, v = s[len("not "):], failed
		}
		rest, ok := strings.CutPrefix(s, "ok ")
		position, title, _ := strings.Cut(rest, " ")
		if !ok || number(position) < 0 {
			return
		}
		t.recordTAP(position, title, v, l.indent)
	}
	t.ended = t.ran > 0 && t.ran == t.headings
	t.verbose, t.sawStart = true, t.ended
}

func (t *tally) recordTAP(position, title string, v verdict, depth int) {
	t.recognised = true
	name, directive, _ := strings.Cut(strings.TrimPrefix(title, "- "), "# ")
	if name = strings.TrimSpace(name); name == "" {
		name = "test " + position
	}
	switch {
	case depth < t.depth:
		v = container // it closes the subtests above it
	case verdictOf(before(directive, " ")) == skipped:
		v = skipped
	case v == failed && isScriptFile(name):
		t.partial, v = true, container
	}
	t.record(name, v)
	if t.depth = depth; depth == 0 {
		t.ran++
	}
}
