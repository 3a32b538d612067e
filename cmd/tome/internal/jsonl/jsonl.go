// Package jsonl reads JSON Lines as they arrive, and carries on past a bad line.
package jsonl

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tome/tome/shared/plaintext"
)

// maxWideBytes bounds UTF-16 input, which is decoded as a whole.
const maxWideBytes = 256 << 20

// A Line is one value, or why it could not be read.
type Line[T any] struct {
	Number int // from 1, counting blank lines
	Value  T
	Err    error
}

// Read calls use for each line that is not blank, until use fails, r ends or ctx
// does. A line of more than limit bytes is a bad line. After ctx has ended, a
// read of r may still be under way.
func Read[T any](ctx context.Context, r io.Reader, limit int, use func(Line[T]) error) error {
	piped, feed := io.Pipe()
	defer piped.Close()
	defer context.AfterFunc(ctx, func() { feed.CloseWithError(ctx.Err()) })()
	go func() {
		_, err := io.Copy(feed, r)
		feed.CloseWithError(err)
	}()
	in, err := narrow(bufio.NewReader(piped))
	for number := 1; err == nil; number++ {
		var raw []byte
		if raw, err = nextLine(in, limit); err != nil && !errors.Is(err, io.EOF) {
			break
		}
		if line, blank := parse[T](raw, limit); !blank {
			line.Number = number
			if err := use(line); err != nil {
				return err
			}
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// narrow returns input in which a line end is one byte, as it is not in UTF-16.
// No UTF-8 has either byte of that encoding's mark.
func narrow(in *bufio.Reader) (*bufio.Reader, error) {
	if first, err := in.Peek(1); err != nil || first[0] < 0xFE {
		return in, err
	}
	data, err := io.ReadAll(io.LimitReader(in, maxWideBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxWideBytes {
		return nil, fmt.Errorf("UTF-16 input has at most %d MiB; save it as UTF-8", maxWideBytes>>20)
	}
	text, err := plaintext.Decode(data)
	return bufio.NewReader(bytes.NewReader(text)), err
}

// nextLine reads up to an LF, a CR or both, and keeps one byte more than limit.
func nextLine(in *bufio.Reader, limit int) (line []byte, err error) {
	for {
		b, err := in.ReadByte()
		switch {
		case err != nil, b == '\n':
			return line, err
		case b == '\r':
			if next, _ := in.Peek(1); string(next) != "\n" {
				return line, nil
			}
		case len(line) <= limit:
			line = append(line, b)
		}
	}
}

func parse[T any](raw []byte, limit int) (line Line[T], blank bool) {
	if len(raw) > limit {
		return Line[T]{Err: fmt.Errorf("a line has at most %d bytes", limit)}, false
	}
	text, err := plaintext.Decode(raw)
	if err != nil {
		return Line[T]{Err: fmt.Errorf("%w; save it as UTF-8", err)}, false
	}
	if text = bytes.TrimSpace(text); len(text) == 0 {
		return line, true
	}
	line.Err = json.Unmarshal(text, &line.Value)
	if _, ok := errors.AsType[*json.SyntaxError](line.Err); ok {
		line.Err = fmt.Errorf("want one JSON object on each line: %w", line.Err)
	}
	return line, false
}
