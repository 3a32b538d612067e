package client

import "context"

// LogTask implements [Tasks].
func (h *HTTP) LogTask(ctx context.Context, req TaskReport) (Task, error) {
	return post[Task](ctx, h, "/api/tasks", req)
}

// AttestTask implements [Tasks].
func (h *HTTP) AttestTask(ctx context.Context, req TaskCheck) (Task, error) {
	return post[Task](ctx, h, "/api/tasks/attest", req)
}

// RecallTask implements [Tasks].
func (h *HTTP) RecallTask(ctx context.Context, req RecallTaskRequest) (Task, error) {
	return get[Task](ctx, h, "/api/recall/task", req)
}

// ListTasks implements [Tasks].
func (h *HTTP) ListTasks(ctx context.Context, req ListTasksRequest) (TaskList, error) {
	return get[TaskList](ctx, h, "/api/tasks", req)
}

// ShowReceipt implements [Tasks].
func (h *HTTP) ShowReceipt(ctx context.Context, req ReceiptRequest) (Envelope, error) {
	return get[Envelope](ctx, h, "/api/receipts/show", req)
}

// ListReceipts implements [Tasks].
func (h *HTTP) ListReceipts(ctx context.Context, req ListReceiptsRequest) (Receipts, error) {
	return get[Receipts](ctx, h, "/api/receipts", req)
}

// ReceiptKeys implements [Tasks].
func (h *HTTP) ReceiptKeys(ctx context.Context, req ReceiptKeysRequest) (PublicKeys, error) {
	return get[PublicKeys](ctx, h, "/api/receipts/keys", req)
}
