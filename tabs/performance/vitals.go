// Package performance measures a page: its Core Web Vitals, and traces for DevTools.
package performance

import (
	"context"

	"github.com/tabrepl/tabrepl/tabs"
)

// Vitals are those of a tab's current document. Times are milliseconds since its navigation began.
type Vitals struct {
	LCP           *float64   `json:"lcp" doc:"largest contentful paint; null until something is painted"`
	LCPElement    string     `json:"lcpElement,omitzero"`
	CLS           float64    `json:"cls" doc:"cumulative layout shift"`
	INP           *float64   `json:"inp" doc:"interaction to next paint; null until there has been a click or key"`
	INPTarget     string     `json:"inpTarget,omitzero"`
	FCP           *float64   `json:"fcp" doc:"first contentful paint"`
	TTFB          float64    `json:"ttfb" doc:"time to first byte"`
	LongTasks     []LongTask `json:"longTasks" doc:"the ten longest"`
	LongTaskCount int        `json:"longTaskCount"`
	BlockingMs    float64    `json:"blockingMs" doc:"all that long tasks took beyond 50 ms each"`
}

// LongTask kept the page's thread busy for more than 50 ms.
type LongTask struct {
	Start    float64 `json:"start"`
	Duration float64 `json:"duration"`
}

// ReadVitals returns what page/vitals.js has seen.
func ReadVitals(ctx context.Context, t *tabs.Tab) (v Vitals, err error) {
	// A paint or an interaction is reported only after its frame has been shown.
	for range 2 {
		if err := t.MainFrame().Call(ctx, "afterFrames", nil); err != nil {
			return v, err
		}
	}
	err = t.MainFrame().Call(ctx, "vitals", &v)
	return v, err
}
