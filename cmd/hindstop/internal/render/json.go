package render

import (
	"encoding/json"
	"io"
)

// JSON writes a report as indented JSON.
func JSON[T any](w io.Writer, report *T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}
