// Package outcomes reads a grader's verdicts from a CSV file, as people type
// it and spreadsheets save it, and finds the log that each row names.
package outcomes

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hindstop/hindstop/analyze"
)

const (
	maxBytes      = 64 << 20
	maxTitleLines = 100
	separators    = ",;\t|"
)

// A Row is the verdict on one run.
type Row struct {
	Source  string // the outcomes file
	Line    int
	Run     string
	Outcome analyze.Outcome
	Task    string // equal for attempts at one task, if the file has that column
}

func (r Row) place() string { return fmt.Sprintf("%s:%d", r.Source, r.Line) }

// The accepted words. Of column names, an earlier one wins.
var (
	runColumn     = []string{"run", "log", "file", "path", "filename", "file name"}
	outcomeColumn = []string{"outcome", "result", "resolved", "passed", "success", "status"}
	taskColumn    = []string{"task"}
	successWords  = []string{"success", "succeeded", "successful", "pass", "passed", "true", "yes", "y", "ok", "resolved", "1", "1.0"}
	failureWords  = []string{"failure", "failed", "fail", "false", "no", "n", "unresolved", "0", "0.0"}
)

// Read reads an outcomes file called source. The notes tell of rows that it left out or had to interpret.
func Read(file io.Reader, source string) (rows []Row, notes []string, err error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, textunicode.BOMOverride(transform.Nop)), maxBytes+1))
	if err != nil {
		return nil, nil, err
	}
	if len(data) > maxBytes {
		return nil, nil, fmt.Errorf("%s: the outcomes file is over the limit of %d MiB", source, maxBytes>>20)
	}
	text, line := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), 0
	for text != "" && line < maxTitleLines {
		var first string
		first, text, _ = strings.Cut(text, "\n")
		line++
		if t, ok := tableUnder(first); ok {
			t.source, t.headerLine = source, line
			err := t.read(text)
			return t.rows, t.notes, err
		}
	}
	return nil, nil, fmt.Errorf("%s: no header names the columns run and outcome; save it as CSV in UTF-8, starting with the line run,outcome", source)
}

// A table is the rows under a header.
type table struct {
	source             string
	headerLine         int
	header             []string
	separator          rune
	run, outcome, task int // columns; task may be -1

	rows    []Row
	notes   []string
	numeric bool
}

// tableUnder reports whether a line is a header, with any of the separators.
func tableUnder(line string) (*table, bool) {
	for _, separator := range separators {
		header, _ := newReader(line, separator).Read() // a title need not be valid CSV
		for i := range header {
			header[i] = word(header[i])
		}
		t := &table{
			header: header, separator: separator,
			run: column(header, runColumn), outcome: column(header, outcomeColumn), task: column(header, taskColumn),
		}
		if t.run >= 0 && t.outcome >= 0 {
			return t, true
		}
	}
	return nil, false
}

func newReader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

func column(header, names []string) int {
	for _, name := range names {
		if i := slices.Index(header, name); i >= 0 {
			return i
		}
	}
	return -1
}

func (t *table) read(text string) error {
	for _, i := range []int{t.run, t.outcome} {
		if slices.Contains(t.header[i+1:], t.header[i]) {
			return fmt.Errorf("%s:%d: two columns are called %q; remove or rename one", t.source, t.headerLine, t.header[i])
		}
	}
	records := newReader(text, t.separator)
	for {
		record, err := records.Read()
		if parseErr, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("%s:%d: a quotation mark is out of place; put the whole cell in quotation marks and double those inside it",
				t.source, t.headerLine+parseErr.StartLine)
		} else if err != nil {
			break
		}
		line, _ := records.FieldPos(0)
		if err := t.add(record, t.headerLine+line); err != nil {
			return err
		}
	}
	if len(t.rows) == 0 {
		return fmt.Errorf("%s: no row under the header gives an outcome", t.source)
	}
	return nil
}

func (t *table) add(record []string, line int) error {
	cell := func(i int) string {
		if i < 0 || i >= len(record) {
			return ""
		}
		return trim(record[i])
	}
	row, verdict := Row{Source: t.source, Line: line, Run: cell(t.run), Task: cell(t.task)}, word(cell(t.outcome))
	switch {
	case slices.Contains(successWords, verdict):
		row.Outcome = analyze.Success
	case slices.Contains(failureWords, verdict):
		row.Outcome = analyze.Failure
	case row.Run == "" && verdict == "", strings.HasPrefix(cell(0), "#"), verdict == t.header[t.outcome]:
		return nil // a blank row, a comment, or the header of a second file that was appended
	case verdict == "":
		t.notes = append(t.notes, fmt.Sprintf("%s: %.200q has no outcome; left out", row.place(), row.Run))
		return nil
	default:
		return fmt.Errorf("%s: %.200q is not an outcome; write success or failure, or leave the cell empty", row.place(), cell(t.outcome))
	}
	if row.Run == "" {
		return fmt.Errorf("%s: an outcome has no run beside it", row.place())
	}
	if !t.numeric && unicode.IsDigit(rune(verdict[0])) {
		t.numeric = true // they could be exit statuses, which run the other way
		t.notes = append(t.notes, row.place()+": 1 is read as success and 0 as failure")
	}
	t.rows = append(t.rows, row)
	return nil
}

// trim drops the spaces and invisible marks that come along with pasted text.
func trim(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

func word(cell string) string { return strings.ToLower(trim(cell)) }
