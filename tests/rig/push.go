package rig

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
)

// pushFixture uploads the fixture as an OCI image of two layers. A set-up from it installs that version of the agent.
func pushFixture(client *http.Client, agentVersion string) error {
	path, err := RootFS()
	if err != nil {
		return err
	}
	rootfs, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return push(client, []string{"AGENT_VERSION=" + agentVersion}, rootfs, padding(24<<20))
}

// push uploads gzipped layers as an OCI image with that environment.
func push(client *http.Client, env []string, zipped ...[]byte) (err error) {
	const name = "fixture"
	send := func(method, address, mediaType string, body []byte) (location string) {
		request, _ := http.NewRequest(method, address, bytes.NewReader(body))
		request.Header.Set("Content-Type", mediaType)
		response, sendErr := client.Do(request)
		if err = errors.Join(err, sendErr); sendErr != nil {
			return ""
		}
		defer response.Body.Close()
		if response.StatusCode >= http.StatusBadRequest {
			err = errors.Join(err, fmt.Errorf("%s %s: %s", method, address, response.Status))
		}
		return response.Header.Get("Location")
	}
	repository := "http://registry/v2/" + name
	upload := func(mediaType string, blob []byte) map[string]any {
		digest := fmt.Sprintf("sha256:%x", sha256.Sum256(blob))
		send(http.MethodPut, send(http.MethodPost, repository+"/blobs/uploads/", "", nil)+"&digest="+digest, "application/octet-stream", blob)
		return map[string]any{"mediaType": mediaType, "digest": digest, "size": len(blob)}
	}
	var layers, unzippedDigests, history []any
	for _, layer := range zipped {
		unzipped, zipErr := gzip.NewReader(bytes.NewReader(layer))
		if zipErr != nil {
			return zipErr
		}
		sum := sha256.New()
		if _, err := io.Copy(sum, unzipped); err != nil {
			return err
		}
		layers = append(layers, upload("application/vnd.oci.image.layer.v1.tar+gzip", layer))
		unzippedDigests = append(unzippedDigests, fmt.Sprintf("sha256:%x", sum.Sum(nil)))
		history = append(history, map[string]string{"comment": name})
	}
	config, _ := json.Marshal(map[string]any{
		"os": "linux", "architecture": runtime.GOARCH, "rootfs": map[string]any{"type": "layers", "diff_ids": unzippedDigests},
		"history": history, "config": map[string]any{"Env": env},
	})
	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	manifest, _ := json.Marshal(map[string]any{
		"schemaVersion": 2, "mediaType": manifestType, "config": upload("application/vnd.oci.image.config.v1+json", config), "layers": layers,
	})
	send(http.MethodPut, repository+"/manifests/latest", manifestType, manifest)
	return err
}
