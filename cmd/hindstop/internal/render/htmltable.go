package render

import "strings"

// An htmlTable is plain text in rows.
type htmlTable struct {
	Title, Note string
	Header      []htmlCell
	Rows        [][]htmlCell
	More        int
}

type htmlCell struct {
	Text   string
	Number bool
}

// newHTMLTable takes a header as [page.table] does.
func newHTMLTable(title string, header []string, rows [][]string) htmlTable {
	table := htmlTable{Title: title}
	for _, name := range header {
		name, number := strings.CutPrefix(name, ">")
		table.Header = append(table.Header, htmlCell{name, number})
	}
	for _, row := range rows {
		cells := make([]htmlCell, len(row))
		for i, text := range row {
			cells[i] = htmlCell{text, table.Header[i].Number}
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}
