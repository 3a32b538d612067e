package gitsource

import (
	"context"
	"sync"
)

// A moment is what git has said under one context.
type moment struct {
	checkouts sync.Map // by folder, a Checkout
	changes   sync.Map // by root, its Changes
}

type momentKey struct{}

// AtOneMoment returns a context under which [Discover] and [Checkout.Changes] ask git
// once, and then repeat the answer. It is for one short piece of work, such as a hook.
func AtOneMoment(ctx context.Context) context.Context {
	return context.WithValue(ctx, momentKey{}, new(moment))
}

// momentOf returns one that nobody else has, unless ctx comes from [AtOneMoment].
func momentOf(ctx context.Context) *moment {
	if m, ok := ctx.Value(momentKey{}).(*moment); ok {
		return m
	}
	return new(moment)
}
