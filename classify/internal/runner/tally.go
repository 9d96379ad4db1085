package runner

import (
	"strconv"
	"strings"
)

type verdict uint8

// Of two verdicts on one name, the later in this list holds.
const (
	skipped verdict = iota + 1
	passed
	failed
	container // a suite or a parent, whose cases speak for it
)

type counts struct{ passed, failed, skipped int }

func (c *counts) add(v verdict, n int) {
	switch v {
	case passed:
		c.passed += n
	case failed:
		c.failed += n
	case skipped:
		c.skipped += n
	}
}

// maxNames bounds the names kept for each verdict.
const maxNames = 3000

// A tally is what one dialect has read so far.
type tally struct {
	recognised bool // some line can only have come from this runner
	partial    bool // tests were left out: a failed build, an interrupt

	totals    counts
	hasTotals bool
	piecemeal bool // the totals are a sum over several summaries, so a filter may have dropped some
	sawStart  bool

	ended   bool // the runner came to its end, though it states no totals
	verbose bool // it names every case

	inSight  counts
	names    []string
	verdicts map[string]verdict

	ran, headings, depth int  // scratch of the dialect
	listing              bool // inside a list of failures
}

func (t *tally) record(name string, v verdict) {
	old, known := t.verdicts[name]
	if name == "" || v <= old {
		return
	}
	t.inSight.add(old, -1)
	t.inSight.add(v, 1)
	if !known {
		if len(t.names) >= 2*maxNames || v != failed && len(t.names) >= maxNames {
			return
		}
		if t.verdicts == nil {
			t.verdicts = map[string]verdict{}
		}
		t.names = append(t.names, name)
	}
	t.verdicts[name] = v
}

func (t *tally) addTotals(c counts) {
	t.recognised, t.hasTotals = true, true
	t.totals.passed += c.passed
	t.totals.failed += c.failed
	t.totals.skipped += c.skipped
}

func (t *tally) report(c Circumstances) Report {
	var r Report
	for _, name := range t.names {
		switch t.verdicts[name] {
		case passed:
			r.Passing = append(r.Passing, strings.Clone(name))
		case failed:
			r.Failing = append(r.Failing, strings.Clone(name))
		}
	}
	n := t.inSight
	if t.hasTotals {
		n = t.totals
	}
	r.Passed, r.Failed, r.Skipped = n.passed, n.failed, n.skipped
	switch {
	case t.partial, c.FailFast && n.failed > 0:
	case t.hasTotals:
		ranAny := n != counts{}
		r.Counted = ranAny && (!t.piecemeal || !c.Filtered || t.sawStart)
		r.Complete = ranAny && len(r.Failing) == n.failed
	case t.ended && (!c.Filtered || t.sawStart):
		r.Counted = t.verbose && !c.Filtered
		r.Complete = len(r.Failing) == n.failed
	}
	return r
}

// verdictOf knows the words in which runners state a verdict or label a count.
func verdictOf(word string) verdict {
	switch strings.ToLower(word) {
	case "ok", "pass", "passed", "passing", "xpass", "xpassed":
		return passed
	case "fail", "failed", "failing", "failure", "failures", "error", "errors", "cancelled":
		return failed
	case "skip", "skipped", "ignored", "pending", "todo", "xfail", "xfailed":
		return skipped
	}
	return 0
}

// readCounts reads a list such as "1 failed, 2 passed", and reports whether it held any count of tests.
func readCounts(s string) (c counts, found bool) {
	n := -1
	for word := range strings.FieldsSeq(s) {
		if v := verdictOf(strings.TrimRight(word, ",;")); v != 0 && n >= 0 {
			c.add(v, n)
			found = true
		}
		n = number(word)
	}
	return c, found
}

// number returns the value of a count, or -1.
func number(s string) int {
	if s == "" || len(s) > 9 || strings.Trim(s, digits) != "" {
		return -1
	}
	n, err := strconv.Atoi(s)
	if err != nil {
		return -1
	}
	return n
}

// numberAfter returns the count that follows label in s, or 0.
func numberAfter(s, label string) int {
	_, rest, _ := strings.Cut(s, label)
	return max(0, number(rest[:len(rest)-len(strings.TrimLeft(rest, digits))]))
}

func before(s, separator string) string {
	s, _, _ = strings.Cut(s, separator)
	return s
}

func afterLast(s, separator string) string {
	if strings.Contains(s, separator) { // far faster than a backward search that finds nothing
		return s[strings.LastIndex(s, separator)+len(separator):]
	}
	return s
}
