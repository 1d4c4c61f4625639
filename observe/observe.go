// Package observe turns a page into text that is cheap to read.
//
// The work has two halves. The ES modules under page/ run in an isolated world of each frame: they know roles,
// names, visibility and element identity, and capture a document in one pass. The Go half needs no browser: it joins
// the captures of all frames into one tree, then renders, diffs and pages it.
package observe

import "embed"

// Scripts holds the page library, page/*.js. Its entry point is page/index.js.
//
//go:embed page/*.js
var Scripts embed.FS
