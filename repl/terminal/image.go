package terminal

import (
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tabrepl/tabrepl/repl/display"
)

// kittyChunk is the most base64 that one escape of the kitty graphics protocol may carry.
const kittyChunk = 4096

// showInline draws an image in the terminals known to do so. Others have its path already.
func showInline(screen io.Writer, path string) {
	term, program := os.Getenv("TERM"), os.Getenv("TERM_PROGRAM")
	kitty := term == "xterm-kitty" || term == "xterm-ghostty"
	iterm := slices.Contains([]string{"iTerm.app", "WezTerm", "mintty"}, program) && os.Getenv("TMUX") == ""
	if !kitty && !iterm {
		return
	}
	image, mediaType, err := display.ReadImage(path)
	if err != nil {
		return
	}
	data := base64.StdEncoding.EncodeToString(image)
	switch {
	case iterm:
		fmt.Fprintf(screen, "\x1b]1337;File=inline=1;size=%d:%s\a\n", len(image), data)
	case mediaType == "image/png": // the only file format that kitty takes
		var escapes strings.Builder
		for keys := "a=T,f=100,q=2,"; data != ""; keys = "" {
			chunk := data[:min(len(data), kittyChunk)]
			data = data[len(chunk):]
			fmt.Fprintf(&escapes, "\x1b_G%sm=%d;%s\x1b\\", keys, min(len(data), 1), chunk)
		}
		fmt.Fprintln(screen, escapes.String())
	}
}
