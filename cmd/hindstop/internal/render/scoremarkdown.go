package render

import (
	"fmt"
	"io"
	"strings"
)

// maxSummaryBytes keeps clear of the 1 MiB past which GitHub drops a job summary.
const maxSummaryBytes = 900 << 10

// ScoreMarkdown writes a score for a job summary.
func ScoreMarkdown(w io.Writer, s *Score) error {
	const proseWidth = 2000
	var text strings.Builder
	fmt.Fprintf(&text, "## %s\n\n", mdText(s.headline()))
	for _, f := range s.facts() {
		fmt.Fprintf(&text, "- **%s:** %s\n", f.label, mdText(fit(f.text, proseWidth)))
	}
	for _, line := range s.Closing() {
		fmt.Fprintf(&text, "- %s\n", mdText(line))
	}
	sections := s.sections()
	for _, sec := range sections {
		room := maxSummaryBytes / len(sections)
		var rows [][]string
		for _, row := range sec.rows {
			cells := markdownCells(row, sec.files)
			if room -= len(strings.Join(cells, " | ")) + len("|  |\n"); room < 0 {
				break
			}
			rows = append(rows, cells)
		}
		fmt.Fprintf(&text, "\n### %s\n\n%s", sec.title, mdTable(sec.header, rows))
		if rest := sec.folded + len(sec.rows) - len(rows); rest > 0 {
			fmt.Fprintf(&text, "\nAnd %d more.\n", rest)
		}
		if sec.note != "" {
			fmt.Fprintf(&text, "\n%s\n", mdText(fit(sec.note, proseWidth)))
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func markdownCells(row []string, endsInPath bool) []string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = mdText(cell)
	}
	if last := len(row) - 1; endsInPath {
		cells[last] = mdCellCode(row[last])
	}
	return cells
}
