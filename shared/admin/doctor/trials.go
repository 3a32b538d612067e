package doctor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"

	"github.com/tome/tome/shared/platform/model"
	"github.com/tome/tome/shared/text/vector"
)

const trialWord = "lantern"

// repeat asks for a word back, and checks the reply as any other is checked.
func repeat(ctx context.Context, s *model.Session, p model.Prompt) error {
	type word struct {
		Word string `json:"word"`
	}
	p.Instructions, p.MaxTokens = `You repeat a word. Give back the "word" that you are sent, as {"word": "…"}.`, 100
	_, err := model.Ask(ctx, s, p, word{trialWord}, func(got *word) error {
		if !strings.EqualFold(got.Word, trialWord) {
			return errors.New("it does not hold the word that was sent")
		}
		return nil
	})
	return err
}

func repeatByTool(ctx context.Context, s *model.Session, careful bool) error {
	err := repeat(ctx, s, model.Prompt{Role: model.Judging, Careful: careful, Tool: &model.Tool{
		Name: "repeat_word", Description: "Repeat the word.",
		Parameters: []byte(`{"type":"object","properties":{"word":{"type":"string"}},"required":["word"]}`),
	}})
	if err != nil {
		return fmt.Errorf("a forced tool call: %w", err)
	}
	return nil
}

// tryChat covers answers, which are JSON, and a ticket's plan, which is a tool call.
func tryChat(ctx context.Context, s *model.Session) error {
	if err := examine(ctx, s, false); err != nil {
		return err
	}
	if err := repeat(ctx, s, model.Prompt{Role: model.Answering}); err != nil {
		return err
	}
	return repeatByTool(ctx, s, false)
}

func tryJudge(ctx context.Context, s *model.Session) error {
	if err := examine(ctx, s, true); err != nil {
		return err
	}
	return repeatByTool(ctx, s, true)
}

// examine takes no earlier grade, as the server may have another model by now.
func examine(ctx context.Context, s *model.Session, careful bool) error {
	if !s.Info().Unproven {
		return nil
	}
	g, err := s.Examine(ctx, careful)
	return cmp.Or(err, g.Err())
}

// mostAlike is the cosine of unrelated texts past which an embedder tells nothing apart.
const mostAlike = 0.9

var errAllAlike = errors.New("it finds unrelated texts alike")

func tryEmbedding(ctx context.Context, s *model.Session) error {
	texts := slices.Repeat([]string{"Retry a failed payment three times"}, model.MaxEmbedBatch)
	texts[1] = "Her garden is full of tulips in spring"
	vectors, err := s.Embed(ctx, texts)
	if err == nil && vector.Cosine(vector.Quantize(vectors[0]), vector.Quantize(vectors[1])) > mostAlike {
		return errAllAlike
	}
	return err
}

func tryRerank(ctx context.Context, s *model.Session) error {
	_, err := s.Rerank(ctx, trialWord, []string{trialWord, "candle"})
	return err
}

func tryVision(ctx context.Context, s *model.Session) error {
	var black bytes.Buffer
	if err := png.Encode(&black, image.NewGray(image.Rect(0, 0, 64, 64))); err != nil {
		return err
	}
	text, err := s.See(ctx, "Name the color of the image, in one word.", model.File{Type: "image/png", Data: black.Bytes()})
	if err == nil && strings.TrimSpace(text) == "" {
		return fmt.Errorf("%w: it is empty", model.ErrInvalid)
	}
	return err
}

// tryTranscription sends a second of silence, so any words or none will do.
func tryTranscription(ctx context.Context, s *model.Session) error {
	const rate, size = 16_000, 2 * 16_000
	number := func(n uint32) string { return string(binary.LittleEndian.AppendUint32(nil, n)) }
	const pcmMono, frameOf16Bits = "\x01\x00\x01\x00", "\x02\x00\x10\x00"
	header := "RIFF" + number(36+size) + "WAVEfmt " + number(16) + pcmMono + number(rate) + number(size) + frameOf16Bits + "data" + number(size)
	_, err := s.Transcribe(ctx, model.File{Type: "audio/wav", Data: append([]byte(header), make([]byte, size)...)})
	return err
}

func trySpeech(ctx context.Context, s *model.Session) error {
	sound, err := s.Speak(ctx, trialWord, "English")
	if err == nil && !bytes.HasPrefix(sound, []byte("RIFF")) {
		return fmt.Errorf("%w: it is not a WAV file", model.ErrInvalid)
	}
	return err
}
