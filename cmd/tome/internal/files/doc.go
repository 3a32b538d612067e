// Package files groups the command line's file handling. It has no code itself.
//
//   - dotenv parses a .env file.
//   - jsonl reads JSON Lines as they arrive, and carries on past a bad line.
package files
