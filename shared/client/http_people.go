package client

import "context"

// SetPerson implements [People].
func (h *HTTP) SetPerson(ctx context.Context, req SetPersonRequest) (Person, error) {
	return post[Person](ctx, h, "/api/people", req)
}

// ShowPerson implements [People].
func (h *HTTP) ShowPerson(ctx context.Context, req ShowPersonRequest) (PersonContext, error) {
	return get[PersonContext](ctx, h, "/api/people/show", req)
}

// ListPeople implements [People].
func (h *HTTP) ListPeople(ctx context.Context, req ListPeopleRequest) (PersonList, error) {
	return get[PersonList](ctx, h, "/api/people", req)
}

// ErasePerson implements [People].
func (h *HTTP) ErasePerson(ctx context.Context, req ErasePersonRequest) (Erasure, error) {
	return post[Erasure](ctx, h, "/api/people/erase", req)
}

// AddTurns implements [People].
func (h *HTTP) AddTurns(ctx context.Context, req AddTurnsRequest) (AddedTurns, error) {
	return post[AddedTurns](ctx, h, "/api/conversations", req)
}
