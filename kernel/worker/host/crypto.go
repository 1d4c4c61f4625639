package host

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"hash"
	"maps"
	"slices"

	"github.com/grafana/sobek"
)

func (h *Host) cryptoNatives() natives {
	algorithms := map[string]func() hash.Hash{
		"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New,
		"sha384": sha512.New384, "sha512": sha512.New, "sha512-256": sha512.New512_256,
		"sha3-256": func() hash.Hash { return sha3.New256() }, "sha3-512": func() hash.Hash { return sha3.New512() },
	}
	// A running hash is a function that takes more bytes, one that gives the sum so far, and one that copies it.
	var running func(hash.Hash) *sobek.Object
	running = func(state hash.Hash) *sobek.Object {
		return h.NewArray(
			func(data []byte) { state.Write(data) },
			func() sobek.ArrayBuffer { return h.NewArrayBuffer(state.Sum(nil)) },
			func() (*sobek.Object, error) {
				clone, err := state.(hash.Cloner).Clone()
				return running(clone), err
			})
	}
	return natives{
		"algorithms": func() []string { return slices.Sorted(maps.Keys(algorithms)) },
		"hash":       func(name string) *sobek.Object { return running(algorithms[name]()) },
		"hmac":       func(name string, key []byte) *sobek.Object { return running(hmac.New(algorithms[name], key)) },
		"equal":      hmac.Equal,
		"fillRandom": rand.Read,
		"pbkdf2": func(name string, password, salt []byte, rounds, length int) (sobek.ArrayBuffer, error) {
			key, err := pbkdf2.Key(algorithms[name], string(password), salt, rounds, length)
			return h.NewArrayBuffer(key), err
		},
	}
}
