// Parses a text and flattens its tree in one call. All that tree-sitter allocates meanwhile comes from
// an arena, which is dropped whole: that saves malloc, and taking the tree apart node by node.

#include "parse.h"

#include <stdlib.h>
#include <string.h>

// These repeat tree-sitter's api.h.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));
void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void ts_parser_set_timeout_micros(void *, uint64_t);
void *ts_parser_parse_string(void *, const void *, const char *, uint32_t);
TSNode ts_tree_root_node(const void *);
TSTreeCursor ts_tree_cursor_new(TSNode);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_has_error(TSNode);

// A block's size is a multiple of STEP up to SMALL of them, and past that a power of two.
enum { STEP = 16, SMALL = 32, CLASSES = SMALL + 64, CHUNK = 1 << 20 };

// A block starts with its class, and a free one goes on with the next of that class.
typedef struct block { size_t class; struct block *next; } block;

static _Thread_local struct {
	char *at, *end;
	void *chunks; // each starts with the one before
	block *unused[CLASSES];
} arena;

static void *must(void *memory) {
	if (!memory) {
		abort(); // as tree-sitter's own allocator does
	}
	return memory;
}

static size_t size_of(size_t class) { return class <= SMALL ? class * STEP : (size_t)1 << (class - SMALL); }

static block *block_of(void *memory) { return (block *)((char *)memory - sizeof(size_t)); }

static void *arena_malloc(size_t size) {
	size += sizeof(size_t);
	size_t class = size <= SMALL * STEP ? (size + STEP - 1) / STEP : SMALL + 64 - __builtin_clzll(size - 1);
	block *b = arena.unused[class];
	if (b) {
		arena.unused[class] = b->next;
		return &b->next;
	}
	size = size_of(class);
	if ((size_t)(arena.end - arena.at) < size) {
		void **chunk = must(malloc(STEP + size + CHUNK));
		*chunk = arena.chunks;
		arena.chunks = chunk;
		arena.at = (char *)chunk + STEP - sizeof(size_t); // so that what follows a class is aligned
		arena.end = arena.at + size + CHUNK;
	}
	b = (block *)arena.at;
	arena.at += size;
	b->class = class;
	return &b->next;
}

static void arena_free(void *memory) {
	if (memory) {
		block *b = block_of(memory);
		b->next = arena.unused[b->class];
		arena.unused[b->class] = b;
	}
}

static void *arena_calloc(size_t count, size_t size) { return memset(arena_malloc(count * size), 0, count * size); }

static void *arena_realloc(void *memory, size_t size) {
	if (!memory) {
		return arena_malloc(size);
	}
	size_t room = size_of(block_of(memory)->class) - sizeof(size_t);
	if (size <= room) {
		return memory;
	}
	void *larger = memcpy(arena_malloc(size), memory, room);
	arena_free(memory);
	return larger;
}

void tome_use_arenas(void) { ts_set_allocator(arena_malloc, arena_calloc, arena_realloc, arena_free); }

static parsed flatten(TSNode root) {
	int32_t room = ts_node_descendant_count(root), count = 0, parent = -1;
	entry *out = must(malloc((room + 1) * sizeof(entry)));
	TSTreeCursor cursor = ts_tree_cursor_new(root);
	do {
		TSNode n = ts_tree_cursor_current_node(&cursor);
		out[count] = (entry){ts_node_start_byte(n), ts_node_end_byte(n), parent, count + 1,
			ts_node_symbol(n), ts_tree_cursor_current_field_id(&cursor), ts_node_is_named(n), ts_node_has_error(n)};
		count++;
		if (ts_tree_cursor_goto_first_child(&cursor)) {
			parent = count - 1;
			continue;
		}
		while (parent >= 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
			ts_tree_cursor_goto_parent(&cursor);
			out[parent].past = count;
			parent = out[parent].parent;
		}
	} while (parent >= 0 && count < room);
	for (; parent >= 0; parent = out[parent].parent) {
		out[parent].past = count;
	}
	return (parsed){out, count};
}

parsed tome_parse(const void *language, const char *text, uint32_t size, uint64_t timeout_micros, char *scratch, size_t scratch_size) {
	arena.at = scratch + STEP - sizeof(size_t);
	arena.end = scratch + scratch_size;

	void *parser = ts_parser_new();
	ts_parser_set_language(parser, language);
	ts_parser_set_timeout_micros(parser, timeout_micros);
	void *tree = ts_parser_parse_string(parser, NULL, text ? text : "", size);
	parsed result = tree ? flatten(ts_tree_root_node(tree)) : (parsed){0};
	ts_parser_delete(parser); // some grammars' scanners use malloc

	while (arena.chunks) {
		void *chunk = arena.chunks;
		arena.chunks = *(void **)chunk;
		free(chunk);
	}
	memset(&arena, 0, sizeof(arena));
	return result;
}
