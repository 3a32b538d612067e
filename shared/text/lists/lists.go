// Package lists has what package slices lacks for short lists.
package lists

import "slices"

// NonNil returns s, or an empty list for nil, so that JSON never says null.
func NonNil[T any](s []T) []T {
	if s == nil {
		return []T{}
	}
	return s
}

// Map returns what f gives for each item, or nil if there are none.
func Map[T, U any](items []T, f func(T) U) []U {
	out := slices.Grow([]U(nil), len(items))
	for _, item := range items {
		out = append(out, f(item))
	}
	return out
}

// With adds the ids that a list lacks.
func With[T comparable](ids []T, more ...T) []T {
	for _, id := range more {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Without removes an id from a list, in place.
func Without(ids []string, id string) []string {
	return slices.DeleteFunc(ids, func(other string) bool { return other == id })
}

// Narrow keeps the items that pass, unless none does.
func Narrow[T any](items []T, pass func(T) bool) []T {
	if !slices.ContainsFunc(items, pass) {
		return items
	}
	return slices.DeleteFunc(items, func(item T) bool { return !pass(item) })
}

// TrueFirst compares two values so that true sorts before false.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// Last returns the last n items, or all if there are fewer.
func Last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }
