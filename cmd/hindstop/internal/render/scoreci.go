package render

import (
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hindstop/hindstop/analyze"
)

type junitCounts struct {
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Skipped  int          `xml:"skipped,attr"`
	Time     junitSeconds `xml:"time,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	File    string        `xml:"file,attr"`
	Time    junitSeconds  `xml:"time,attr"`
	Failure *junitVerdict `xml:"failure"`
	Error   *junitVerdict `xml:"error"`
	Skipped *junitVerdict `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitVerdict struct {
	Type    string `xml:"type,attr,omitempty"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

type junitSeconds float64

func (s junitSeconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(s)), nil }

// ScoreJUnit writes a test case for each log.
func ScoreJUnit(w io.Writer, s *Score) error {
	suite, named := junitSuite{junitCounts: junitCounts{Name: "hindstop", Errors: len(s.Unreadable)}}, map[string]int{}
	add := func(file string, c junitCase) {
		c.Class, c.File = suite.Name, filepath.ToSlash(oneLine(file))
		// Shards can repeat a path, and GitLab keeps only the first case of a name.
		if c.Name, named[c.File] = c.File, named[c.File]+1; named[c.File] > 1 {
			c.Name += " (" + strconv.Itoa(named[c.File]) + ")"
		}
		suite.Cases, suite.Tests, suite.Time = append(suite.Cases, c), suite.Tests+1, suite.Time+c.Time
	}
	for _, u := range s.Unreadable {
		add(u.File, junitCase{Error: &junitVerdict{"unreadable", oneLine(u.Error), oneLine(u.Error)}})
	}
	for _, run := range s.Summary.Ranking {
		c, r := junitCase{}, run.Report
		if r.Totals.Seconds != nil && run.CopyOf == nil {
			c.Time = junitSeconds(*r.Totals.Seconds)
		}
		switch {
		case run.CopyOf != nil:
			message := "a copy of " + oneLine(*run.CopyOf)
			c.Skipped, suite.Skipped = &junitVerdict{Message: message, Text: message}, suite.Skipped+1
		case s.Failing(r):
			text := accountOf(r) + "\nSee: " + oneLine(placeOf(run))
			c.Failure, suite.Failures = &junitVerdict{oneLine(reasonOf(run)), oneLine(r.Headline), text}, suite.Failures+1
		case run.Verdict != analyze.Healthy:
			c.Output = accountOf(r)
		}
		add(run.File, c)
	}
	fmt.Fprint(w, xml.Header)
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(junitReport{junitCounts: suite.junitCounts, Suite: suite}); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w)
	return err
}

// GitHub shows this many annotations of each level for a step, and this much of a message.
const shownAnnotations, annotationWidth = 10, 4000

var (
	messageEscaper  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscaper = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// ScoreGitHub writes workflow commands that annotate the worst runs at their log lines.
func ScoreGitHub(w io.Writer, s *Score) error {
	var text strings.Builder
	counts := map[string]int{}
	annotate := func(level, file string, line *int, title, message string) {
		if counts[level]++; counts[level] > shownAnnotations && !s.All {
			return
		}
		fmt.Fprintf(&text, "::%s ", level)
		if file != "" {
			fmt.Fprintf(&text, "file=%s,", propertyEscaper.Replace(filepath.ToSlash(file)))
		}
		if line != nil && *line > 0 {
			fmt.Fprintf(&text, "line=%d,", *line)
		}
		fmt.Fprintf(&text, "title=%s::%s\n", propertyEscaper.Replace(fit(title, usualWidth)), messageEscaper.Replace(fmt.Sprintf("%.*s", annotationWidth, message)))
	}
	for i, u := range s.Unreadable {
		if i < shownAnnotations/2 || s.All { // the runs need room too
			annotate("error", u.File, nil, "hindstop: unreadable log", oneLine(u.Error))
		}
	}
	for _, run := range s.Summary.Ranking[:s.Summary.Runs] {
		level := "warning"
		if s.Failing(run.Report) {
			level = "error"
		} else if run.Verdict == analyze.Healthy {
			continue
		}
		annotate(level, run.File, run.Line, "hindstop: "+reasonOf(run), accountOf(run.Report))
	}
	annotate("notice", "", nil, "hindstop", s.headline()+"\n"+oneLine(s.census())+"\n"+s.Result.LastLine())
	_, err := io.WriteString(w, text.String())
	return err
}
