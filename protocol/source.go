package protocol

import (
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSource is the size limit of a file that a user hands us as text, in bytes.
const MaxSource = 64 << 20

// ReadText reads a script, a notebook or a config file as editors save it, with or without a BOM.
func ReadText(file io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxSource+1))
	if len(text) > MaxSource {
		return "", Errorf(CodeTooLarge, "the file is past the limit of %d MiB", MaxSource>>20)
	}
	return string(text), err
}

// ReadFile is ReadText for a path.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return ReadText(file)
}
