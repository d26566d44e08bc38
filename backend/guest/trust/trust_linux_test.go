package trust

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"paddock/backend/link"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func authority(t *testing.T, name string) []byte {
	public, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: name}}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	check(t, err)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
}

func put(t *testing.T, path string, content []byte) {
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, content, 0o644))
}

// namesIn reads a list in any of the three formats.
func namesIn(t *testing.T, path string) string {
	certificates := decode(read(path))
	if store, known := decodeKeystore(read(path)); known {
		certificates = store.certificates()
	}
	var names []string
	for _, raw := range certificates {
		certificate, err := x509.ParseCertificate(raw)
		check(t, err)
		names = append(names, certificate.Subject.CommonName)
	}
	slices.Sort(names)
	return fmt.Sprint(names)
}

func TestEachListGainsTheAuthoritiesOfThisStartAndKeepsItsOwn(t *testing.T) {
	const jks, pkcs12, locked = "/opt/java/17/lib/security/cacerts", "/usr/lib/jvm/21/lib/security/cacerts", "/opt/8/jre/lib/security/cacerts"
	root, public := t.TempDir(), authority(t, "public")
	check(t, os.MkdirAll(root+link.RunDir, 0o755))
	put(t, root+systemBundles[0], public)
	put(t, root+jks, keystore{{alias: "company", certificate: decode(authority(t, "imported"))[0]}}.encode())
	put(t, root+pkcs12, read("testdata/passwordless.p12")) // by keytool
	otherPassword := slices.Concat(keystore(nil).encode()[:len(jksHeader)+4], make([]byte, 20))
	put(t, root+locked, otherPassword)

	check(t, Install(root, authority(t, "dropped")))
	put(t, root+systemBundles[0], append(read(root+systemBundles[0]), authority(t, "appended")...))
	damaged := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: []byte("one would make Java refuse all")})
	check(t, Install(root, slices.Concat(public, authority(t, "relay"))))
	for path, want := range map[string]string{
		link.ExtraCAs: "[relay]", link.CABundle: "[appended public relay]", systemBundles[0]: "[appended public relay]",
		sharedStore: "[appended public relay]", jks: "[appended imported public relay]", pkcs12: "[appended public relay vendor]",
		link.JavaStore: "[appended imported public relay vendor]",
	} {
		if got := namesIn(t, root+path); got != want {
			t.Errorf("%s has %s", path, got)
		}
	}
	if !bytes.Equal(read(root+locked), otherPassword) {
		t.Error("a store with another password was changed")
	}
	check(t, Install(root, damaged))
	if got := namesIn(t, root+jks); got != "[appended imported public]" {
		t.Errorf("after a damaged authority, a JDK has %s", got)
	}
}

func TestAListOnAnotherMountIsLeftAlone(t *testing.T) {
	root := t.TempDir()
	shared, err := os.MkdirTemp("/dev/shm", "paddock")
	check(t, err)
	defer os.RemoveAll(shared)
	check(t, os.MkdirAll(root+link.RunDir, 0o755))
	put(t, shared+"/jdk/lib/security/cacerts", keystore(nil).encode())
	check(t, os.Symlink(shared, root+"/opt"))
	check(t, os.Symlink(shared, root+"/etc"))
	check(t, Install(root, authority(t, "relay")))
	if entries, _ := os.ReadDir(shared); len(entries) != 1 || namesIn(t, shared+"/jdk/lib/security/cacerts") != "[]" {
		t.Errorf("the shared folder was changed: %v", entries)
	}
}
