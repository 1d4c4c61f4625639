package api

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tabrepl/tabrepl/cdp/chrome"
	"github.com/tabrepl/tabrepl/protocol"
)

// leastCredential keeps a password such as "a" from being masked in every word of a page.
const leastCredential = 6

var urlInCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\\b(?:ws|http)s?://[^\\s'\"`]+") })

// LearnSecrets masks a cell's secrets from now on. An endpoint with credentials that its code passes
// to browser.connect becomes one of them, before the journal sees that code.
func (s *Session) LearnSecrets(cell *protocol.Cell) {
	for name, value := range cell.Secrets {
		s.Secrets.Add(name, value)
	}
	if !strings.Contains(cell.Code, "browser.connect(") {
		return
	}
	for _, address := range urlInCode().FindAllString(cell.Code, -1) {
		places, _ := chrome.ParsePlaces(address, "")
		if strings.Join(places.Credentials(), "") == "" {
			continue
		}
		if cell.Secrets == nil {
			cell.Secrets = map[string]string{}
		}
		for _, value := range append([]string{address}, s.maskCredentials(places)...) {
			name := "CONNECT"
			for n := 2; cell.Secrets[name] != ""; n++ {
				name = "CONNECT_" + strconv.Itoa(n)
			}
			cell.Secrets[name] = value
		}
	}
}

func (s *Session) maskCredentials(places chrome.Places) (masked []string) {
	for _, value := range places.Credentials() {
		if len(value) >= leastCredential {
			s.Secrets.Add("CONNECT", value)
			masked = append(masked, value)
		}
	}
	return masked
}

// learnPassword takes note of a literal that is going into a password field.
func (c *Call) learnPassword(text string) {
	c.Cell.Journal.Password(text)
	c.Session.submitted.AddParameter("PASSWORD", text)
	if len(text) >= leastCredential {
		c.Session.Passwords.Add("PASSWORD", text)
	}
}

// maskReply is the last step of every call.
func (c *Call) maskReply(m *method, reply protocol.Reply) *protocol.Reply {
	masked := c.Session.Secrets.Reply(reply)
	if m != nil && m.Verbatim && reply.Error == nil {
		return masked
	}
	return c.Session.submitted.Reply(*masked)
}

// maskText is for what we report of a page.
func (s *Session) maskText(text string) string { return s.submitted.Text(s.Secrets.Text(text)) }
