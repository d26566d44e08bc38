package trust

import (
	"bytes"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"paddock/backend/link"
)

// systemBundles are the lists of Debian and Alpine, of Fedora, and of others.
var systemBundles = []string{"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"}

// These enclose what an earlier start added to the system's list.
const firstMark, lastMark = "\n# Added by Paddock at each start\n", "# End of what Paddock added\n"

// Install writes the files that the agent's variables name, and adds to the lists that the image has below root.
// What an earlier start added is replaced, so an authority that the computer no longer trusts is dropped.
func Install(root string, authorities []byte) error {
	var system string
	var own []byte
	for _, path := range systemBundles {
		if system, own = filepath.Join(root, path), read(filepath.Join(root, path)); len(own) > 0 {
			break
		}
	}
	if before, rest, marked := bytes.Cut(own, []byte(firstMark)); marked {
		_, after, _ := bytes.Cut(rest, []byte(lastMark))
		own = slices.Concat(before, after)
	}
	// Node parses every extra authority at each start, so leave out what the image has.
	var extra []byte
	all := decode(own)
	for _, certificate := range decode(authorities) {
		if !contains(all, certificate) {
			all, extra = append(all, certificate), append(extra, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})...)
		}
	}
	bundle := slices.Concat(own, []byte(firstMark), extra, []byte(lastMark))
	if len(own) > 0 {
		update(root, system, bundle) // for what reads no variable, such as wget with GnuTLS, Erlang and Dart
	}
	return errors.Join(
		os.WriteFile(filepath.Join(root, link.ExtraCAs), extra, 0o644),
		os.WriteFile(filepath.Join(root, link.CABundle), bundle, 0o644),
		os.WriteFile(filepath.Join(root, link.JavaStore), installJava(root, all), 0o644),
		os.WriteFile(filepath.Join(root, link.AptConfig), fmt.Appendf(nil, "Acquire::https::CaInfo %q;\n", link.CABundle), 0o644))
}

func decode(bundle []byte) (certificates [][]byte) {
	for block, rest := pem.Decode(bundle); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			certificates = append(certificates, block.Bytes)
		}
	}
	return certificates
}

func contains(certificates [][]byte, wanted []byte) bool {
	return slices.ContainsFunc(certificates, func(certificate []byte) bool { return bytes.Equal(certificate, wanted) })
}
