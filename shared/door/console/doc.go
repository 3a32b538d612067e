// Package console serves Tome's web console, and keeps other sites' pages away
// from it and from the API behind it.
//
// The console is the files in assets, as they are: ES modules with no build
// step and no dependency. It calls the public API with a bearer token that the
// tab keeps, so there is no cookie to forge a request with.
//
//   - main.js signs in, draws the frame, and routes "#/PAGE?QUERY".
//   - api.js calls the API, for the chosen project, and knows what the token may do.
//   - tabs.js signs a new tab in from an open one, and drafts.js keeps what is being typed.
//   - ui.js makes elements. Text only ever becomes a text node, and the content
//     security policy makes the browser refuse any attempt to parse it as HTML.
//   - pages/PAGE.js exports one function, from the query and an AbortSignal that
//     fires when the page is left, to the page's nodes.
package console
