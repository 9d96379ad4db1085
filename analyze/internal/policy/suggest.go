package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// suggest ends an error message with the nearest right spelling, or else with all the choices.
func suggest(typed string, choices []string) string {
	if meant, ok := nearest(typed, choices); ok {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	return "; choose from " + strings.Join(choices, ", ")
}

// nearest reports whether one of the choices is close enough to have been meant.
func nearest(typed string, choices []string) (string, bool) {
	if len(choices) == 0 {
		return "", false
	}
	distance := func(choice string) int { return levenshtein.Distance(typed, choice, nil) }
	best := slices.MinFunc(choices, func(a, b string) int { return distance(a) - distance(b) })
	return best, distance(best) <= max(2, len(best)/3)
}
