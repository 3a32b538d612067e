// Package dotenv parses .env files, alike for the command line and a deployment.
package dotenv

import (
	"errors"

	"github.com/joho/godotenv"
)

// Parse returns the variables that text sets. Its error quotes none of the text.
func Parse(text string) (map[string]string, error) {
	values, err := godotenv.Unmarshal(text)
	if _, nameless := values[""]; err != nil || nameless {
		// The parser's message quotes the file, secrets and all.
		return nil, errors.New("each line must be NAME=value, with its quotes closed")
	}
	return values, nil
}
