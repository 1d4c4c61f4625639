package display

import (
	"net/http"
	"os"
)

// ReadImage reads a picture. Its content says its media type, which its name may not.
func ReadImage(path string) (data []byte, mediaType string, err error) {
	if data, err = os.ReadFile(path); err != nil {
		return nil, "", err
	}
	return data, http.DetectContentType(data), nil
}
