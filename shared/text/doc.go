// Package text groups pure libraries, which know nothing of storage, repositories or jobs.
//
//   - Code: outline parses a file into symbols, buildfile reads build files, and ignore reads
//     .tomeignore.
//   - Prose: doctext and pdf cut documents into passages, decisionfile finds stated decisions,
//     memoryfile, wikipage and packtext are the formats of a shared memory, a wiki page and a pack,
//     question classifies a question, report takes a bug report apart, and commitmsg cleans a commit's message.
//   - Search: index has terms, postings and BM25, and vector has embeddings.
//   - Privacy: redact removes secrets, and quote finds copies of a text.
//   - Small helpers: plaintext, yamltext, when, prose, lists and lazy.
package text
