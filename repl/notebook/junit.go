package notebook

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
)

// A file is a suite, and each of its cells a case.
type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Name     string  `xml:"name,attr"`
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     seconds `xml:"time,attr"`
}

type junitSuite struct {
	junitCounts
	Timestamp string      `xml:"timestamp,attr,omitempty"`
	Cases     []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Time    seconds       `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
	Skipped *struct{}     `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

type seconds float64

func (s seconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(s)), nil }

func writeJUnit(path string, runs []*run) error {
	all := junitSuites{junitCounts: junitCounts{Name: "tabrepl replay"}}
	for _, one := range runs {
		suite := one.junit()
		all.Suites = append(all.Suites, suite)
		all.Tests, all.Failures, all.Skipped = all.Tests+suite.Tests, all.Failures+suite.Failures, all.Skipped+suite.Skipped
		all.Time += suite.Time
	}
	return writeFile(path, func(out *bufio.Writer) error {
		text, err := xml.MarshalIndent(all, "", "  ")
		fmt.Fprintf(out, "%s%s\n", xml.Header, text)
		return err
	})
}

func (r *run) junit() junitSuite {
	suite := junitSuite{junitCounts: junitCounts{Name: r.path, Time: seconds(r.taken.Seconds())}}
	if !r.started.IsZero() {
		suite.Timestamp = r.started.UTC().Format("2006-01-02T15:04:05")
	}
	var failed *junitFailure
	if r.failure != nil {
		cause := r.failure.result.Error
		failed = &junitFailure{Message: headline(cause), Type: cmp.Or(string(cause.Code), cause.Name, "Error"), Text: r.account(r.failure)}
		if suite.Failures++; r.failure.cell == nil {
			suite.Cases = append(suite.Cases, junitCase{Name: "start the session", Class: r.path, File: r.path, Failure: failed})
		}
	}
	for i, cell := range r.cells {
		one := junitCase{Name: fmt.Sprintf("cell %d: %s", i+1, cell.title()), Class: r.path, File: r.path}
		if cell.Run == nil {
			one.Skipped = &struct{}{}
			suite.Skipped++
			suite.Cases = append(suite.Cases, one)
			continue
		}
		one.Time, one.Output = seconds(cell.Run.Result.DurationMs/1000), cell.printed()
		if failed != nil && r.failure.cell == cell {
			one.Failure = failed
			if shot := r.failure.Screenshot; shot != nil {
				one.Output += fmt.Sprintf("[[ATTACHMENT|%s]]\n", shot.Path) // GitLab and Jenkins show it
			}
		}
		suite.Cases = append(suite.Cases, one)
	}
	suite.Tests = len(suite.Cases)
	return suite
}
