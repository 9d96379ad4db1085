package render

import (
	"bytes"
	"encoding/json"
	"io"
)

// JSON writes a report as indented JSON.
func JSON[T any](w io.Writer, report *T) error {
	var compact, indented bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(report); err != nil {
		return err
	}
	// Indent sizes its buffer at once; the encoder's own would grow through five times the output.
	if err := json.Indent(&indented, compact.Bytes(), "", "  "); err != nil {
		return err
	}
	_, err := indented.WriteTo(w)
	return err
}
