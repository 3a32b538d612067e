package client

import "context"

// SetHelpdesk implements [Helpdesks].
func (h *HTTP) SetHelpdesk(ctx context.Context, req SetHelpdeskRequest) (Helpdesk, error) {
	return post[Helpdesk](ctx, h, "/api/helpdesk", req)
}

// ShowHelpdesk implements [Helpdesks].
func (h *HTTP) ShowHelpdesk(ctx context.Context, req HelpdeskRequest) (Helpdesk, error) {
	return get[Helpdesk](ctx, h, "/api/helpdesk", req)
}

// RemoveHelpdesk implements [Helpdesks].
func (h *HTTP) RemoveHelpdesk(ctx context.Context, req HelpdeskRequest) (Helpdesk, error) {
	return post[Helpdesk](ctx, h, "/api/helpdesk/remove", req)
}
