package model

import (
	"errors"
	"strings"
	"unicode"
)

// CheckProse refuses what a model writes when it has lost its way: the "..." of a
// prompt's example, or a loop.
func CheckProse(text string) error {
	const longestPhrase, repeats, shortestLoop = 300, 3, 60 // lengths are in bytes
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		return errors.New("it has no words")
	}
	for period := 1; period <= longestPhrase; period++ {
		for i, run := period, 0; i < len(text); i++ {
			if run++; text[i] != text[i-period] {
				run = 0
			} else if run >= max(repeats*period, shortestLoop) {
				return errors.New("it repeats itself")
			}
		}
	}
	return nil
}
