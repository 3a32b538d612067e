#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An entry is a node of a flat tree.
typedef struct {
	int32_t start, end;
	int32_t parent, past; // past is the index that follows its last descendant
	uint16_t symbol, field;
	bool named, broken;
} entry;

// A parsed is a tree's nodes in document order, for the caller to free. A parse that timed out has none.
typedef struct {
	entry *entries;
	int32_t count;
} parsed;

// tome_use_arenas gives tree-sitter the allocator that tome_parse needs. No other parser may be used after it.
void tome_use_arenas(void);

// tome_parse works in scratch, which is aligned to 16 bytes, and takes more memory if that runs out.
parsed tome_parse(const void *language, const char *text, uint32_t size, uint64_t timeout_micros, char *scratch, size_t scratch_size);

// These repeat tree-sitter's api.h, which its Go module compiles and does not export.
uint32_t ts_language_symbol_count(const void *);
uint32_t ts_language_field_count(const void *);
const char *ts_language_symbol_name(const void *, uint16_t);
const char *ts_language_field_name_for_id(const void *, uint16_t);
