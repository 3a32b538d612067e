package treesitter

// #include <stdlib.h>
// #include "parse.h"
import "C"

import (
	"slices"
	"sync"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// A flatTree is a syntax tree copied out of C in one call, since a call for each node costs more than parsing.
type flatTree struct {
	entries []C.entry // in document order
	*grammarNames
}

// grammarNames names the kinds and the fields of one grammar by their numbers.
type grammarNames struct{ kinds, fields []string }

var namesByGrammar sync.Map

// scratchBytes holds the parse of a file of some 50 kB.
const scratchBytes = 4 << 20

var (
	useArenas = sync.OnceFunc(func() { C.tome_use_arenas() })
	scratches = sync.Pool{New: func() any { return new([scratchBytes]C.char) }}
)

// parse returns nil if it times out.
func parse(language *sitter.Language, text []byte, timeout time.Duration) *flatTree {
	useArenas()
	scratch := scratches.Get().(*[scratchBytes]C.char)
	defer scratches.Put(scratch)
	grammar := *(*unsafe.Pointer)(unsafe.Pointer(language)) // its only field
	parsed := C.tome_parse(grammar, (*C.char)(unsafe.Pointer(unsafe.SliceData(text))), C.uint32_t(len(text)),
		C.uint64_t(timeout.Microseconds()), &scratch[0], scratchBytes)
	if parsed.count == 0 {
		return nil
	}
	defer C.free(unsafe.Pointer(parsed.entries))
	return &flatTree{slices.Clone(unsafe.Slice(parsed.entries, parsed.count)), namesOf(grammar)}
}

func namesOf(grammar unsafe.Pointer) *grammarNames {
	if known, ok := namesByGrammar.Load(grammar); ok {
		return known.(*grammarNames)
	}
	names := &grammarNames{fields: []string{""}}
	for i := range int(C.ts_language_symbol_count(grammar)) {
		names.kinds = append(names.kinds, C.GoString(C.ts_language_symbol_name(grammar, C.uint16_t(i))))
	}
	for i := range int(C.ts_language_field_count(grammar)) {
		names.fields = append(names.fields, C.GoString(C.ts_language_field_name_for_id(grammar, C.uint16_t(i+1))))
	}
	namesByGrammar.Store(grammar, names)
	return names
}

// node returns the entry at an index.
func (t *flatTree) node(at int) node {
	e, kind := &t.entries[at], "ERROR"
	if int(e.symbol) < len(t.kinds) {
		kind = t.kinds[e.symbol]
	}
	return node{t, at, kind, int(e.start), int(e.end)}
}
