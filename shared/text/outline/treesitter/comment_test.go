package treesitter

import (
	"testing"

	"github.com/tome/tome/shared/text/outline"
)

func TestWhoseCommentItIs(t *testing.T) {
	for _, tt := range []struct {
		lang               outline.Language
		text, purpose, doc string
	}{
		{outline.JavaScript, "/** Adds two numbers. */\nfunction f() {}", "", "Adds two numbers."},
		{outline.JavaScript, "/** @file Sums and their like. */\nfunction f() {}", "Sums and their like.", ""},
		{outline.JavaScript, "// Sums and their like.\n\nfunction f() {}", "Sums and their like.", ""},
		{outline.JavaScript, "/* global window, document */\n\nfunction f() {}", "", ""},
		{outline.JavaScript, "go(); // Starts the clock.\nfunction f() {}", "", ""},
		{outline.JavaScript, "/** Adds two numbers. */\n// eslint-disable-next-line\nfunction f() {}", "", "Adds two numbers."},
		{outline.JavaScript, "/**\n * Module dependencies.\n * @private\n */\n\nrequire('a')\nfunction f() {}", "", ""},
		{outline.Ruby, "# external dependencies\nrequire 'a'\ndef f; end", "", ""},
		{outline.Ruby, "# Resolves external dependencies\nrequire 'a'\ndef f; end", "Resolves external dependencies", ""},
		{outline.Ruby, "# = On sums\n#\n# Gives <tt>A::B</tt> a +to_s+, as a+b+c in C++ does.\ndef f; end", "", "Gives `A::B` a `to_s`, as a+b+c in C++ does."},
		{outline.Java, "/** Wraps a {@link List} of {@code T}. */\nclass A {}", "", "Wraps a List of T."},
		{outline.Rust, "//! [![ci]](x)\n//!\n//! [ci]: https://example.com/a b\n//!\n//! Sums of things.\n/// Adds two numbers.\nfn f() {}", "Sums of things.", "Adds two numbers."},
		{outline.CPP, "// Copyright 2020 Acme Inc.\n\n// Sums of things -*- C++ -*-\n\nint f();", "Sums of things", ""},
	} {
		card := cardOf(t, tt.lang, tt.text)
		if doc := card.Symbols[0].Doc; card.Purpose != tt.purpose || doc != tt.doc {
			t.Errorf("%q: purpose, doc = %q, %q; want %q, %q", tt.text, card.Purpose, doc, tt.purpose, tt.doc)
		}
	}
}
