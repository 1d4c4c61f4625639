package protocol

import (
	"strconv"
	"strings"
	"time"
)

// ParseDuration reads a time as users give it: seconds ("1.5"), or with units ("2m", "500ms").
func ParseDuration(text string) (time.Duration, error) {
	spelled := strings.ToLower(strings.TrimSpace(text))
	if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	}
	duration, err := time.ParseDuration(spelled)
	if err != nil || duration < 0 {
		return 0, Errorf(CodeUsage, "%q is not a time: give seconds, or a duration such as 500ms or 2m", text)
	}
	return duration, nil
}
