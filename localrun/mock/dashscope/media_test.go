package dashscope

import (
	"encoding/base64"
	"encoding/binary"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestMediaLimits(t *testing.T) {
	const chat = BasePath + "/chat/completions"
	ask := func(model, part string) string {
		return `{"model":"` + model + `","enable_thinking":false,"messages":[{"role":"user","content":[` + part + `]}]}`
	}
	image := func(data string) string {
		return `{"type":"image_url","image_url":{"url":"data:image/png;base64,` + base64.StdEncoding.EncodeToString([]byte(data)) + `"}}`
	}
	audio := func(seconds int) string {
		wav := tone(seconds)
		binary.LittleEndian.PutUint32(wav[28:], 2) // one sample a second
		return `{"type":"input_audio","input_audio":{"data":"data:audio/wav;base64,` + base64.StdEncoding.EncodeToString(wav) + `"}}`
	}
	say := func(chars int, language string) string {
		return `{"model":"qwen3-tts-flash","input":{"text":"` + strings.Repeat("字", chars) + `","voice":"Cherry","language_type":"` + language + `"}}`
	}
	const png = "\x89PNG\r\n\x1a\n"
	for i, tt := range []struct{ path, body, want string }{
		{chat, ask("qwen3.6-flash", image(png)), mark},
		{chat, ask("qwen3.6-flash", image("text")), "illegal"},
		{chat, ask("qwen3.6-flash", image(png+strings.Repeat("x", 7_500_000))), "max bytes"},
		{chat, ask("qwen-vl-max", image(png)), "model_not_found"},
		{chat, ask("qwen-flash", image(png)), "takes no image_url"},
		{chat, ask(asrModel, audio(300)), mark},
		{chat, ask(asrModel, audio(301)), "too long"},
		{chat, ask(asrModel, `{"type":"text","text":"Hi"}`), "one input_audio"},
		{speechPath, say(600, "Chinese"), `"url":"http://`},
		{speechPath, say(601, "Chinese"), `{"code":"InvalidParameter"`},
		{speechPath, say(1, "zh"), "language_type"},
	} {
		r, w := httptest.NewRequest(http.MethodPost, tt.path, strings.NewReader(tt.body)), httptest.NewRecorder()
		r.Header.Set("Content-Type", "application/json")
		New(Config{}).ServeHTTP(w, r)
		if !strings.Contains(w.Body.String(), tt.want) {
			t.Errorf("case %d: got %s, want %q", i, w.Body, tt.want)
		}
	}
}
