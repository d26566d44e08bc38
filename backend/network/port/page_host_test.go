package port

import "testing"

func TestPageHostMeansTheSameToABrowser(t *testing.T) {
	for host, plain := range map[string]bool{
		"login.example": true, "1.example.": true, "localhost": true, "127.0.0.1": true, "[::1]": true,
		"": false, "127.1": false, "2130706433": false, "0x7f000001": false, "127.0.0.01": false, "127.0.0.1.": false, "%EF%BD%8Cocalhost": false,
	} {
		if _, err := ParsePage("http://" + host + ":8000/"); (err == nil) != plain {
			t.Errorf("%q: %v", host, err)
		}
	}
}
