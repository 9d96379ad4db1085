package render

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"

	"github.com/hindstop/hindstop/analyze"
)

//go:embed html
var htmlFiles embed.FS

// An htmlKind lists the source files of one kind of page. Its scripts are joined into one module.
type htmlKind struct {
	templates, styles, scripts []string
}

// An htmlShell is what the layout needs around a page's own data.
type htmlShell[T any] struct {
	Title    string
	Security string
	Style    template.CSS
	Script   template.JS
	Page     T
}

// drawHTML returns a whole page, which may load nothing and run only its own style and script.
func drawHTML[T any](kind htmlKind, title string, data T, funcs template.FuncMap) ([]byte, error) {
	style, err := joinFiles("html/styles/", append([]string{"base.css", "chart.css"}, kind.styles...))
	if err != nil {
		return nil, err
	}
	script, err := joinFiles("html/scripts/", append([]string{"page.js"}, kind.scripts...))
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, name := range append([]string{"layout.html", "axes.html"}, kind.templates...) {
		paths = append(paths, "html/templates/"+name)
	}
	t, err := template.New("layout.html").Funcs(htmlPhrases()).Funcs(funcs).ParseFS(htmlFiles, paths...)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, htmlShell[T]{
		Title: title, Style: template.CSS(style), Script: template.JS(script), Page: data,
		Security: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", hashSource(style), hashSource(script)),
	})
	return out.Bytes(), err
}

func joinFiles(folder string, names []string) (string, error) {
	var text strings.Builder
	for _, name := range names {
		content, err := htmlFiles.ReadFile(folder + name)
		if err != nil {
			return "", err
		}
		text.WriteString("\n" + string(content))
	}
	// A browser hashes the text after it has turned every line end into a line feed.
	return strings.ReplaceAll(text.String(), "\r\n", "\n"), nil
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// htmlPhrases gives templates the wording that every format shares.
func htmlPhrases() template.FuncMap {
	return template.FuncMap{
		"plural": plural, "span": span, "moment": moment, "join": strings.Join,
		"runFacts": runFacts, "inAllUnits": inAllUnits, "loopPlace": loopPlace, "loopFacts": loopFacts,
		"stopPlace": stopPlace, "stopLoss": stopLoss, "gateValue": gateValue, "gateResult": gateResult,
		"verdictLabel": verdictLabel, "callLines": callLines, "clip": clip,
		"brief": func(text string) string { return clip(oneLine(text), lineExcerpt) },
	}
}

func verdictLabel(v analyze.Verdict) string {
	switch v {
	case analyze.Stopped:
		return "Stop"
	case analyze.Warned:
		return "Warning"
	default:
		return "Healthy"
	}
}

// An htmlFigure is one of the large numbers at the top of a page.
type htmlFigure struct {
	Label, Value, Note string
	Alarm              bool
}

// An htmlList is the leading items of a list, and how many more there are.
type htmlList[T any] struct {
	Items []T
	More  int
}

func leadingItems[T any](items []T, limit int) htmlList[T] {
	shown := min(len(items), limit)
	return htmlList[T]{items[:shown], len(items) - shown}
}

// clip cuts text to at most size bytes, between characters.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}
