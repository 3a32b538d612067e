package client

import "context"

// ReadMedia implements [Media].
func (h *HTTP) ReadMedia(ctx context.Context, req ReadMediaRequest) (MediaText, error) {
	return post[MediaText](ctx, h, "/api/media/read", req)
}

// Speak implements [Media].
func (h *HTTP) Speak(ctx context.Context, req SpeakRequest) (Speech, error) {
	return post[Speech](ctx, h, "/api/media/speak", req)
}
