package link

// JavaStore holds the authorities of CABundle and of the image's JDKs, in Java's format.
const JavaStore = RunDir + "/cacerts"

// BundleVariables name a file of all authorities to the programs that have a list of their own.
var BundleVariables = []string{
	"SSL_CERT_FILE", // OpenSSL, and so Python, Ruby, PHP and .NET; also Go and uv
	"CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO", "PIP_CERT", "CARGO_HTTP_CAINFO", "AWS_CA_BUNDLE",
	"DENO_CERT", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", "HTTPLIB2_CA_CERTS", "CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE",
	"HEX_CACERTS_PATH", "NIX_SSL_CERT_FILE",
}

// JavaVariables hold the options of Java's build tools. Unlike JAVA_TOOL_OPTIONS, they make Java print nothing.
var JavaVariables = []string{"MAVEN_OPTS", "GRADLE_OPTS", "SBT_OPTS"}

// JavaOption makes Java trust the store whose path follows.
const JavaOption = "-Djavax.net.ssl.trustStore="
