// Package llama tests Tome against llama.cpp's server with a model that is too small to
// be of use, and against mocks of what that showed. It has no code itself.
package llama
