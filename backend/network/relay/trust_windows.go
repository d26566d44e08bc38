package relay

import (
	"encoding/pem"
	"unsafe"

	"golang.org/x/sys/windows"
)

// systemAuthorities are those of the ROOT store, where group policy puts a company's own.
func systemAuthorities() (bundle []byte) {
	store, err := windows.CertOpenSystemStore(0, windows.StringToUTF16Ptr("ROOT"))
	if err != nil {
		return nil
	}
	defer windows.CertCloseStore(store, 0) //nolint:errcheck // it was only read
	found, _ := windows.CertEnumCertificatesInStore(store, nil)
	for ; found != nil; found, _ = windows.CertEnumCertificatesInStore(store, found) {
		bundle = append(bundle, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: unsafe.Slice(found.EncodedCert, found.Length)})...)
	}
	return bundle
}
