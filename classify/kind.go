package classify

import (
	"slices"
	"strings"
	"unicode"
)

// verbs say what a tool that no reader knows probably does, by a word of its name.
var verbs = []struct {
	kind  Kind
	words []string
}{
	{Plan, []string{"todo", "todos"}},
	{Wait, []string{"sleep", "wait"}},
	{Ask, []string{"ask"}},
	{Finish, []string{"submit", "finish"}},
	{Search, []string{"search", "grep", "find", "glob", "list", "lookup", "query"}},
	{Fetch, []string{"fetch", "download", "http", "browse"}},
	{Read, []string{"read", "view", "cat"}},
	{Poll, []string{"poll"}},
	{Test, []string{"test", "tests", "lint", "build"}},
	{Setup, []string{
		"write", "edit", "patch", "replace", "create", "update", "delete", "remove", "set", "add", "insert", "rename", "move",
		"save", "send", "post", "put", "upload", "install", "cancel", "close", "mark", "apply", "book", "enable", "disable",
	}},
}

// kindByName goes by the first word of the name that is a known verb.
func kindByName(tool string) Kind {
	for _, word := range nameWords(tool) {
		for _, verb := range verbs {
			if slices.Contains(verb.words, word) {
				return verb.kind
			}
		}
	}
	return Other
}

// nameWords splits snake_case, kebab-case and camelCase.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}
