// Package runner reads what test runners print.
package runner

import (
	"math/bits"
	"strings"
)

// A Report is what the test runners in one text said.
type Report struct {
	Passed, Failed, Skipped int
	Counted                 bool // the counts are totals
	Complete                bool // every test ran, and Failing names each one that failed
	Passing, Failing        []string
}

// Circumstances are what the command line tells about its output.
type Circumstances struct {
	Filtered bool // it went through head, tail, grep or the like
	FailFast bool // the runner stops at the first failure
}

// A dialect reads the lines of one family of runners. It is shown only the
// lines, trimmed, that begin with a byte of first or end with a byte of last.
type dialect struct {
	first, last string
	read        func(t *tally, l line)
}

type line struct {
	text, previous string
	indent         int
}

const digits = "0123456789"

var dialects = [...]dialect{
	{first: "-=oFp", read: readGo},
	{first: "=!FEP[" + digits, last: "]DR", read: readPytest},
	{first: "ROFEt", last: "kLR'", read: readUnittest},
	{first: "TFP\xe2\xc3" + digits, read: readJavaScript},
	{first: "on1#B", read: readTAP},
	{first: "t-eF", read: readCargo},
	{first: "T[F", last: "!", read: readMaven},
	{first: "r" + digits, read: readRSpec},
}

// byFirst and byLast hold, for each byte, the set of dialects that want the line.
var byFirst, byLast = func() (first, last [256]uint8) {
	for i, d := range dialects {
		for _, b := range []byte(d.first) {
			first[b] |= 1 << i
		}
		for _, b := range []byte(d.last) {
			last[b] |= 1 << i
		}
	}
	return first, last
}()

// maxLine is longer than any line that states a verdict.
const maxLine = 2000

// Read returns the report in text, and false if text does not report on tests.
func Read(text string, c Circumstances) (Report, bool) {
	var tallies *[len(dialects)]tally
	coloured := strings.IndexByte(text, escape) >= 0
	previous := ""
	for raw := range strings.Lines(text) {
		if len(raw) > maxLine {
			continue
		}
		if coloured {
			raw = withoutColour(raw)
		}
		trimmed := strings.TrimSpace(raw)
		if trimmed == "" {
			continue
		}
		for wanted := byFirst[trimmed[0]] | byLast[trimmed[len(trimmed)-1]]; wanted != 0; wanted &= wanted - 1 {
			if tallies == nil {
				tallies = new([len(dialects)]tally)
			}
			i := bits.TrailingZeros8(wanted)
			dialects[i].read(&tallies[i], line{trimmed, previous, strings.IndexByte(raw, trimmed[0])})
		}
		previous = trimmed
	}
	if tallies == nil {
		return Report{}, false
	}
	return merge(tallies[:], c)
}

func merge(tallies []tally, c Circumstances) (all Report, found bool) {
	all.Counted, all.Complete = true, true
	for i := range tallies {
		if !tallies[i].recognised {
			continue
		}
		r := tallies[i].report(c)
		found = true
		all.Passed += r.Passed
		all.Failed += r.Failed
		all.Skipped += r.Skipped
		all.Counted = all.Counted && r.Counted
		all.Complete = all.Complete && r.Complete
		all.Passing = append(all.Passing, r.Passing...)
		all.Failing = append(all.Failing, r.Failing...)
	}
	return all, found
}

const escape = 0x1b

func withoutColour(s string) string {
	if strings.IndexByte(s, escape) < 0 {
		return s
	}
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(s, "\x1b[")
		plain.WriteString(before)
		after = strings.TrimLeft(after, digits+";?")
		if !found || after == "" {
			return plain.String()
		}
		s = after[1:]
	}
}
