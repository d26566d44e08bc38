package trust

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/link"
)

// sharedStore is where the JDKs of Debian, Ubuntu and Alpine look. Their packages keep what it holds when they are installed.
const sharedStore = "/etc/ssl/certs/java/cacerts"

// javaHomes are where packages, images, SDKMAN, mise, asdf, Gradle, IntelliJ and conda put a JDK.
var javaHomes = []string{
	"/usr/lib/jvm/*", "/usr/lib64/jvm/*", "/usr/java/*", "/usr/local/*", "/opt/*", "/opt/java/*", "/opt/toolchains/*", "/opt/conda/lib/jvm",
	"/usr/local/sdkman/candidates/java/*", "/usr/local/share/mise/installs/java/*",
	link.HomeDir + "/.sdkman/candidates/java/*", link.HomeDir + "/.local/share/mise/installs/java/*",
	link.HomeDir + "/.asdf/installs/java/*", link.HomeDir + "/.gradle/jdks/*", link.HomeDir + "/.jdks/*",
}

// installJava adds certificates to the store of each JDK, since Java reads no variable without saying so.
// It returns a store of those and all that the JDKs had.
func installJava(root string, certificates [][]byte) []byte {
	certificates = slices.DeleteFunc(slices.Clone(certificates), spoilsKeystore)
	if shared := filepath.Join(root, sharedStore); !exists(shared) {
		update(root, shared, keystore(nil).with(certificates).encode())
	}
	all := slices.Clone(certificates)
	for _, path := range javaStores(root) {
		if store, known := decodeKeystore(read(path)); known {
			store = store.withoutOwn()
			update(root, path, store.with(certificates).encode())
			all = append(all, store.certificates()...)
		}
	}
	return keystore(nil).with(all).encode()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func javaStores(root string) (paths []string) {
	homes := slices.Clone(javaHomes)
	if home := os.Getenv("JAVA_HOME"); home != "" {
		homes = append(homes, home)
	}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		if program, err := filepath.EvalSymlinks(filepath.Join(root, folder, "java")); err == nil {
			homes = append(homes, strings.TrimPrefix(filepath.Dir(filepath.Dir(program)), root))
		}
	}
	patterns := []string{sharedStore}
	for _, home := range homes {
		patterns = append(patterns, home+"/lib/security/cacerts", home+"/jre/lib/security/cacerts")
	}
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, match := range matches {
			if path, err := filepath.EvalSymlinks(match); err == nil && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// NameJavaStore has this process's children give link.JavaStore to Java's build tools, which may run on a JDK that is yet to
// be downloaded. The image's own options follow, and so win.
func NameJavaStore() {
	for _, name := range link.JavaVariables {
		_ = os.Setenv(name, strings.TrimSpace(link.JavaOption+link.JavaStore+" "+os.Getenv(name))) // the name is valid
	}
}
