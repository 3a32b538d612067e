package outline

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSentenceOfComment(t *testing.T) {
	for _, tt := range []struct{ comment, want string }{
		{"// Opens a file,\n// e.g. a log. Then more.", "Opens a file, e.g. a log."},
		{"//! A fast `a. b` cache.\n//!\n//! More.", "A fast `a. b` cache."},
		{"/**\n * Sends it\n * @param x the thing\n */", "Sends it"},
		{"/**\n * @module\n * Draws charts.\n */", "Draws charts."},
		{"/** @fileoverview Draws charts. */", "Draws charts."},
		{"r\"\"\"Parses dates.\n\n    More.\n    \"\"\"", "Parses dates."},
		{"# 打开文件。然后关闭。", "打开文件。"},
		{"/* Copyright 2020 A. All rights reserved. */\n\n// Holds locks.", "Holds locks."},
		{"// Finds the license of a module.", "Finds the license of a module."},
		{"// Solves these problems:\n// 1. speed", "Solves these problems."},
		{"# ======\n# Retry rules\n# ======", "Retry rules"},
		{"// SPDX-License-Identifier: MIT", ""},
		{"/* eslint-disable no-console */", ""},
		{"// TODO: split this\n// into two parts.", ""},
		{"// x := load(path)\n// save(x)", ""},
		{"// Adapted from another project.", ""},
		{"////////////", ""},
	} {
		if got := Sentence(CleanComment(tt.comment)); got != tt.want {
			t.Errorf("sentence of %q = %q, want %q", tt.comment, got, tt.want)
		}
	}
}

func TestLongTextIsCut(t *testing.T) {
	long := strings.Repeat("語", 5000)
	for _, got := range []string{Sentence(long), Paragraph(long), Signature([]byte(long))} {
		if len(got) > maxParagraph || !utf8.ValidString(got) || !strings.HasSuffix(got, "…") {
			t.Errorf("got %q, want short valid text that ends in an ellipsis", got)
		}
	}
	if got := Paragraph(strings.Repeat("It does a thing. ", 100)); len(got) > maxParagraph || !strings.HasSuffix(got, "thing.") {
		t.Errorf("got %q, want whole sentences", got)
	}
}

func TestSignature(t *testing.T) {
	if got, want := Signature([]byte(" f(\n\ta  int,\n\tb int,\n) error\n")), "f(a int, b int) error"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHashSymbol(t *testing.T) {
	hash := HashSymbol([]byte("f() {\n\tg(\"a b\")\n}"))
	if got := HashSymbol([]byte("  f() {\n      g(\"a b\")\n  }\n")); got != hash || len(hash) != 16 {
		t.Errorf("indented differently: got %s, want %s, of 16 digits", got, hash)
	}
	if HashSymbol([]byte("f() {\n\tg(\"ab\")\n}")) == hash {
		t.Error("an edit within a string kept the hash")
	}
}
