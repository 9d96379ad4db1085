package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Suggest ends an error message with the nearest right spelling, or else with all the choices.
func Suggest(typed string, choices []string) string {
	distance := func(choice string) int { return levenshtein.Distance(typed, choice, nil) }
	nearest := slices.MinFunc(choices, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= max(2, len(nearest)/3) {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return "; choose from " + strings.Join(choices, ", ")
}
