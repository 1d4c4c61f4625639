package network

// DocumentCursor is the cursor that lists what came after a frame's latest document was asked for.
func (l *Log) DocumentCursor(frame string) (cursor uint) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for r := range l.records.After(0) {
		if r.Type == "document" && r.frame == frame && r.Failure == "" { // a download fails, and leaves the page
			cursor = uint(r.ID)
		}
	}
	return cursor
}
