package runner

import (
	"regexp"
	"strings"
)

var pytestSummary = regexp.MustCompile(`^(?:\d+ [a-z -]+, )*\d+ [a-z -]+ in [\d.]+(?:s| seconds)(?: \([\d:]+\))?$`)

func readPytest(t *tally, l line) {
	s := l.text
	if s[0] == '!' {
		t.partial = t.partial || strings.HasPrefix(s, "!!!") && (strings.Contains(s, "Interrupt") || strings.Contains(s, "stopping after"))
		return
	}
	if strings.Contains(s, "::") {
		readPytestCase(t, s)
		return
	}
	if strings.HasPrefix(s, "ERROR ") && strings.HasSuffix(before(s, " - "), ".py") {
		t.partial = true // a file that could not be collected
		return
	}
	s = strings.Trim(s, "= ")
	if (strings.HasSuffix(s, "s") || strings.HasSuffix(s, ")")) && strings.Contains(s, " in ") {
		if c, ok := readCounts(s); ok && pytestSummary.MatchString(s) {
			t.addTotals(c)
		}
	}
}

var (
	verdictFirst = regexp.MustCompile(`^(?:\[gw\d+\] (?:\[ *\d+%\] )?)?([A-Z]+) (\S+::[^\s\[]+(?:\[.*?\])?)(?:$| - | \.\.\.)`)
	verdictLast  = regexp.MustCompile(`^(\S+::[^\s\[]+(?:\[.*\])?)(?: <- \S+)? ([A-Z]+)(?:$| )`)
)

func readPytestCase(t *tally, s string) {
	if !strings.Contains(s, ".py::") && !strings.Contains(s, ".rst::") && !strings.Contains(s, ".txt::") {
		return
	}
	name, word := "", ""
	if first, rest, _ := strings.Cut(s, " "); strings.Contains(first, "::") && verdictOf(before(rest, " ")) != 0 {
		name, word = first, before(rest, " ") // the usual line of a long listing needs no pattern
	} else if m := verdictFirst.FindStringSubmatch(s); m != nil {
		name, word = m[2], m[1]
	} else if m := verdictLast.FindStringSubmatch(s); m != nil {
		name, word = m[1], m[2]
	}
	if v := verdictOf(word); v != 0 {
		t.recognised = true
		t.record(name, v)
	}
}

func readUnittest(t *tally, l line) {
	switch s := l.text; {
	case strings.HasPrefix(s, "Ran ") && strings.Contains(s, " test") && strings.Contains(s, " in "):
		t.ran = numberAfter(s, "Ran ")
		t.recognised = t.recognised || strings.HasSuffix(s, "s") && number(before(s[len("Ran "):], " test")) >= 0
	case t.ran > 0 && (s == "OK" || strings.HasPrefix(s, "OK (") || strings.HasPrefix(s, "FAILED (")):
		c := counts{
			failed:  numberAfter(s, "(failures=") + numberAfter(s, "errors=") + numberAfter(s, "unexpected successes="),
			skipped: numberAfter(s, "skipped=") + numberAfter(s, "expected failures="),
		}
		if c.failed == t.headings && !t.partial {
			c.failed = max(0, t.inSight.failed-t.totals.failed) // each failing subtest has a heading, yet the case is one
		}
		c.passed = max(0, t.ran-c.failed-c.skipped)
		t.addTotals(c)
		t.ran, t.headings = 0, 0
	case strings.HasPrefix(s, "FAIL: ") || strings.HasPrefix(s, "ERROR: "):
		_, heading, _ := strings.Cut(s, " ")
		if name := unittestName(heading); name != "" {
			t.headings++
			t.recordUnittest(name, failed)
			t.recognised = t.recognised || strings.HasPrefix(l.previous, "=====")
		}
	default:
		title, rest, found := strings.Cut(s, " ... ")
		v := verdictOf(before(rest, " "))
		if !found || v == 0 {
			return
		}
		name := unittestName(title)
		if name == "" && strings.HasSuffix(l.previous, ")") {
			name = unittestName(l.previous) // the title is the case's docstring
		}
		if name != "" {
			t.recognised = true
			t.recordUnittest(name, v)
		}
	}
}

func (t *tally) recordUnittest(name string, v verdict) {
	switch last := afterLast(name, "."); {
	case strings.HasPrefix(name, "unittest.loader."), last == "setUpClass", last == "setUpModule":
		t.partial = true
	default:
		t.record(name, v)
	}
}

// unittestName turns "method (module.Class)" and "method (module.Class.method)" into the latter's full name.
func unittestName(s string) string {
	method, rest, _ := strings.Cut(s, " (")
	owner, _, closed := strings.Cut(rest, ")")
	if !closed || strings.Contains(method, " ") || strings.Contains(owner, " ") || !strings.Contains(owner, ".") && !strings.HasPrefix(method, "setUp") {
		return ""
	}
	if afterLast(owner, ".") == method {
		return owner
	}
	return owner + "." + method
}

func readRSpec(t *tally, l line) {
	s := l.text
	if strings.HasPrefix(s, "rspec ") {
		if place, name, ok := strings.Cut(s, " # "); ok && strings.Contains(place, ".rb") {
			t.recognised = true
			t.record(name, failed)
		}
		return
	}
	count, rest, _ := strings.Cut(s, " ")
	if !strings.HasPrefix(rest, "examples, ") && !strings.HasPrefix(rest, "example, ") {
		return
	}
	if c, ok := readCounts(rest); ok && number(count) >= 0 {
		c.passed = max(0, number(count)-c.failed-c.skipped)
		t.addTotals(c)
		t.partial = t.partial || strings.Contains(rest, "outside of examples")
	}
}
