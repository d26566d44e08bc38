package trust

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/crypto/cryptobyte"
	"golang.org/x/crypto/cryptobyte/asn1"
)

// keystore is a JDK's list of authorities. It is written as JKS, which every Java reads.
type keystore []entry

type entry struct {
	alias       string
	added       uint64 // in milliseconds
	certificate []byte
}

const (
	jksHeader      = "\xfe\xed\xfe\xed\x00\x00\x00\x02" // the magic number and the version
	trustedEntry   = 2
	ownAliasPrefix = "paddock-"
	// The checksum starts with "changeit", every JDK's password for this file, in UTF-16, and then the format's fixed words.
	checksumSalt = "\x00c\x00h\x00a\x00n\x00g\x00e\x00i\x00tMighty Aphrodite"
	// In PKCS #12 a certificate follows this identifier, 1.2.840.113549.1.9.22.1. Bags of keys have the two others.
	certificateMark = "\x06\x0a\x2a\x86\x48\x86\xf7\x0d\x01\x09\x16\x01"
	keyMark         = "\x06\x0b\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01\x01"
	shroudedKeyMark = "\x06\x0b\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x0a\x01\x02"
)

// decodeKeystore does not know a store with a key or a password of its own, which must stay as it is.
func decodeKeystore(content []byte) (store keystore, known bool) {
	if !bytes.HasPrefix(content, []byte(jksHeader)) {
		return decodePKCS12(content)
	}
	end := len(content) - sha1.Size
	if end < len(jksHeader)+4 || !bytes.Equal(checksum(content[:end]), content[end:]) {
		return nil, false
	}
	for rest := cryptobyte.String(content[len(jksHeader)+4 : end]); !rest.Empty(); {
		var e entry
		var kind, size uint32
		var alias, format cryptobyte.String
		if !rest.ReadUint32(&kind) || kind != trustedEntry || !rest.ReadUint16LengthPrefixed(&alias) || !rest.ReadUint64(&e.added) ||
			!rest.ReadUint16LengthPrefixed(&format) || !rest.ReadUint32(&size) || !rest.ReadBytes(&e.certificate, int(size)) {
			return nil, false
		}
		e.alias = string(alias)
		store = append(store, e)
	}
	return store, true
}

// decodePKCS12 reads the store of Java 18 and later, which has no password, and so has its certificates in the clear.
func decodePKCS12(content []byte) (store keystore, known bool) {
	if bytes.Contains(content, []byte(keyMark)) || bytes.Contains(content, []byte(shroudedKeyMark)) {
		return nil, false
	}
	for _, bag := range bytes.Split(content, []byte(certificateMark))[1:] {
		var wrapped cryptobyte.String
		var certificate []byte
		if rest := cryptobyte.String(bag); !rest.ReadASN1(&wrapped, asn1.Tag(0).ContextSpecific().Constructed()) ||
			!wrapped.ReadASN1Bytes(&certificate, asn1.OCTET_STRING) {
			return nil, false
		}
		store = append(store, entry{alias: aliasOf("jdk-", certificate), certificate: certificate})
	}
	return store, store != nil
}

func aliasOf(prefix string, certificate []byte) string {
	return fmt.Sprintf("%s%.8x", prefix, sha256.Sum256(certificate))
}

func (k keystore) certificates() (certificates [][]byte) {
	for _, e := range k {
		certificates = append(certificates, e.certificate)
	}
	return certificates
}

// withoutOwn drops what an earlier start added.
func (k keystore) withoutOwn() keystore {
	return slices.DeleteFunc(k, func(e entry) bool { return strings.HasPrefix(e.alias, ownAliasPrefix) })
}

// spoilsKeystore is true of a certificate that is damaged, or spells its curve out. For one of those Java would refuse the whole store.
func spoilsKeystore(certificate []byte) bool {
	const primeField = "\x06\x07\x2a\x86\x48\xce\x3d\x01\x01" // 1.2.840.10045.1.1
	whole, parts := cryptobyte.String(certificate), cryptobyte.String(nil)
	return !whole.ReadASN1(&parts, asn1.SEQUENCE) || !parts.SkipASN1(asn1.SEQUENCE) || !parts.SkipASN1(asn1.SEQUENCE) ||
		!parts.SkipASN1(asn1.BIT_STRING) || bytes.Contains(certificate, []byte(primeField))
}

// with adds the certificates that it lacks.
func (k keystore) with(certificates [][]byte) keystore {
	k, present := slices.Clone(k), k.certificates()
	for _, certificate := range certificates {
		if !contains(present, certificate) {
			k, present = append(k, entry{alias: aliasOf(ownAliasPrefix, certificate), certificate: certificate}), append(present, certificate)
		}
	}
	return k
}

func (k keystore) encode() []byte {
	order := binary.BigEndian
	content := order.AppendUint32([]byte(jksHeader), uint32(len(k)))
	for _, e := range k {
		content = append(order.AppendUint16(order.AppendUint32(content, trustedEntry), uint16(len(e.alias))), e.alias...)
		content = append(order.AppendUint64(content, e.added), "\x00\x05X.509"...)
		content = append(order.AppendUint32(content, uint32(len(e.certificate))), e.certificate...)
	}
	return append(content, checksum(content)...)
}

func checksum(content []byte) []byte {
	hash := sha1.New()
	hash.Write([]byte(checksumSalt))
	hash.Write(content)
	return hash.Sum(nil)
}
