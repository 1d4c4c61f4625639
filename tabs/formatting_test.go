package tabs

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestIsFormatOf(t *testing.T) {
	for _, c := range []struct {
		wanted, got string
		want        bool
	}{
		{"4000123412341234", "4000 1234 1234 1234", true},
		{"4000123412341234567", "4000 1234 1234 1234 568", false},
		{"5551234567", "+1 (555) 123-4567", true},
		{"(555) 123-4567", "5551234567", true},
		{"555-1234", "555 1234", true},
		{"01022020", "01/02/2020", true},
		{"sw1a1aa", "SW1A 1AA", true},
		{" Ada ", "Ada", true},
		{"Zoe\u0308", "Zoë", true},
		{"1234.5", "$1,234.50", true},
		{"1234.5", "1.234,50 €", true},
		{"1234", "1,234", true},
		{"12", "12 kg", true},
		{"", "+1 (___) ___-____", true},
		{"1234", "12.34", false},
		{"1.5", "15", false},
		{"1.5", "1,5", true},
		{"1.500", "1500", false},
		{"1,5", "15", false},
		{"1,234.5", "12345", false},
		{"1,234", "1234", true},
		{"-5", "5", false},
		{"5", "-5", false},
		{"007", "7", false},
		{"12", "old12", false},
		{"12", "12abc3", false},
		{"a@b.co", "ab.co", false},
		{"john.doe", "johndoe", false},
		{"Ada Lovelace", "AdaLovelace", false},
		{"hello.", "hello", false},
		{"hi 👋", "hi", false},
		{"a\nb", "a b", false},
		{"new", "oldnew", false},
		{"", "old", false},
		{"--", "", false},
		{"a1.b2@x1.co", "a1b2@x1.co", false},
		{"user_1", "user1", false},
		{"10.10.10.10", "10101010", false},
		{"+4712345678", "4712345678", false},
		{"+47 123 45 678", "+4712345678", true},
		{"-5 C", "5 C", false},
		{"1.5 kg", "15 kg", false},
		{"$12.50", "$1250", false},
		{"2031-04-09", "20/31/0409", false},
		{"1/12/2031", "11/22/031", false},
		{"1:30", "13:0", false},
		{"1:30", "01:30", true},
		{"1/2/2031", "01/02/2031", true},
		{"1.5", "1.05", false},
		{"04/09/2031", "04092031", true},
		{"123.456.789-00", "12345678900", true},
		{"555.123.4567", "(555) 123-4567", true},
		{"12/31", "12 / 31", true},
		{"a\nb\nc", "a b\nc", false},
		{"a@bücher.de", "a@xn--bcher-kva.de", true},
	} {
		if got := isFormatOf(c.got, c.wanted, "old"); got != c.want {
			t.Errorf("isFormatOf(%q, %q) = %v", c.got, c.wanted, got)
		}
	}
}

func TestGroupingIsAFormatAndLossIsNot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[1-9][0-9]{5,20}|[a-zé][a-zé0-9]{5,20}`).Draw(t, "text")
		runes := []rune(text)
		at := rapid.IntRange(1, len(runes)-1).Draw(t, "at")
		separator := rapid.SampledFrom([]string{" ", "-", "/", ") "}).Draw(t, "separator")
		if grouped := strings.ToUpper(string(runes[:at]) + separator + string(runes[at:])); !isFormatOf(grouped, text, "") {
			t.Fatalf("%q is refused", grouped)
		}
		if cut := string(runes[:at]) + separator + string(runes[at+1:]); isFormatOf(cut, text, "") {
			t.Fatalf("%q is accepted", cut)
		}
	})
}
