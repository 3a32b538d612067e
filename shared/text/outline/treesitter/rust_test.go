package treesitter

import (
	"slices"
	"testing"

	"github.com/tome/tome/shared/text/outline"
)

const rustCrate = `//! A queue that
//! survives restarts.
use std::{fmt, io::{self, Read as R}, sync::*};
use anyhow::Result;
mod disk;

/// Holds the
/// waiting jobs.
#[derive(Debug)]
pub struct Queue<T> { jobs: Vec<T> }
impl<T> Queue<T> {
    pub fn pop(&mut self) -> Result<T> { use crate::log; let local = 1; }
    pub(crate) fn grow(&self) {}
}
impl<T> fmt::Display for &Queue<T> { fn fmt(&self) {} }
pub trait Job { fn run(&self); }
const MAX: usize = 8;
#[macro_export]
macro_rules! job { () => {}; }
fn main() {}
#[cfg(test)]
mod tests { fn pops() {} }
`

func TestRust(t *testing.T) {
	checkSamples(t, sample{
		name: "crate", lang: outline.Rust, text: rustCrate, main: true,
		purpose: "A queue that survives restarts.",
		imports: []string{"mod disk", "std::fmt", "std::io", "std::io::Read", "std::sync", "anyhow::Result", "crate::log"},
		symbols: []string{
			"5-5 -module disk | mod disk",
			"10-10 +struct Queue | pub struct Queue<T> | Holds the waiting jobs.",
			"10-10 -field Queue.jobs | jobs: Vec<T>",
			"12-12 +method Queue.pop | pub fn pop(&mut self) -> Result<T>",
			"13-13 -method Queue.grow | pub(crate) fn grow(&self)",
			"15-15 +method Queue.fmt | fn fmt(&self)",
			"16-16 +trait Job | pub trait Job",
			"16-16 +method Job.run | fn run(&self)",
			"17-17 -constant MAX | const MAX: usize = 8",
			"19-19 +macro job | macro_rules! job",
			"20-20 -function main | fn main()",
			"22-22 -module tests | mod tests",
			"22-22 -function tests.pops | fn pops()",
		},
		rules: []string{"Returns errors as Result", "Reports errors with anyhow", "Keeps unit tests in an inline #[cfg(test)] module"},
	})
}

func TestRustImportsOfTestsComeLast(t *testing.T) {
	card := outline.Extract(outline.Rust, []byte(`#[cfg(test)]
use mocks::Clock;
#[cfg(all(test, unix))]
mod unix;
#[cfg(not(test))]
use std::time;
#[cfg(any(test, feature = "test-util"))]
use probe;
#[tokio::test]
async fn waits() { use tokio::time; }
#[cfg(test)]
mod tests { use log; #[test] fn a() {} use super::*; }
use log;
`), New())
	want := []string{"std::time", "probe", "log", outline.TestImports, "mod unix", "mocks::Clock", "tokio::time", "super"}
	if !slices.Equal(card.Imports, want) {
		t.Errorf("got %q, want %q", card.Imports, want)
	}
}

func TestRustModuleComment(t *testing.T) {
	for text, want := range map[string]string{
		"// Keep this list in order.\n\n//! Holds jobs.\n":                                         "Holds jobs.",
		"// Holds the waiting jobs.\nuse log;\n":                                                   "Holds the waiting jobs.",
		"//! ```\n//! f();\n//!\n//! // the rest of it\n//! ```\n":                                 "",
		"#![doc = include_str!(\"../a.md\")]\n//! Flags of features.\n":                            `include_str!("../a.md")`,
		"//! Holds jobs.\n#![doc = include_str!(\"../a.md\")]\n":                                   "Holds jobs.",
		"// #![doc = include_str!(\"a.md\")]\n#![doc = include_str!(\"a.rs\")]\n//! Holds jobs.\n": "Holds jobs.",
	} {
		if got := outline.Extract(outline.Rust, []byte(text), New()).About; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
