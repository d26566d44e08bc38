package systems

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const storageClass = `{"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "provisioner": "rig.test/folder",
	"metadata": {"name": "folder", "annotations": {"storageclass.kubernetes.io/is-default-class": "true"}},
	"volumeBindingMode": "WaitForFirstConsumer"}`

// A local volume gets a pod's fsGroup, as a cloud's disk does. It must name its nodes, so it names all.
const volume = `{"apiVersion": "v1", "kind": "PersistentVolume",
	"metadata": {"name": "pvc-%[1]s", "annotations": {"pv.kubernetes.io/provisioned-by": "rig.test/folder"}},
	"spec": {"storageClassName": "folder", "accessModes": ["ReadWriteOnce"], "persistentVolumeReclaimPolicy": "Delete",
		"claimRef": {"uid": %[1]q, "namespace": %[2]q, "name": %[3]q}, "capacity": {"storage": %[4]q}, "local": {"path": %[5]q},
		"nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [{"key": "kubernetes.io/os", "operator": "Exists"}]}]}}}}`

// storageObject is what the provisioner reads of a claim or a volume.
type storageObject struct {
	Metadata struct {
		Name, Namespace, UID string
		Annotations          map[string]string
	}
	Spec struct {
		Resources struct{ Requests struct{ Storage string } }
	}
	Status struct{ Phase string }
}

// provideVolumes is the default storage class. A volume is a folder that both nodes see, so it can follow its pod.
func (c cluster) provideVolumes() {
	c.apply(storageClass)
	volumes := filepath.Join(c.dir, "volumes")
	c.watch("persistentvolumeclaims", func(claim storageObject) error {
		about := claim.Metadata
		folder := filepath.Join(volumes, "pvc-"+about.UID)
		if _, err := os.Stat(folder); err == nil || claim.Status.Phase != "Pending" ||
			about.Annotations["volume.kubernetes.io/selected-node"] == "" {
			return nil
		}
		manifest := fmt.Appendf(nil, volume, about.UID, about.Namespace, about.Name, claim.Spec.Resources.Requests.Storage, folder)
		return errors.Join(os.MkdirAll(folder, 0o755), os.Mkdir(folder+"/lost+found", 0o700), os.WriteFile(folder+".json", manifest, 0o600),
			c.command("create", "--raw", "/api/v1/persistentvolumes", "--filename", folder+".json").Run())
	})
	c.watch("persistentvolumes", func(volume storageObject) error {
		if volume.Status.Phase != "Released" {
			return nil
		}
		name := volume.Metadata.Name
		return errors.Join(os.RemoveAll(filepath.Join(volumes, name)),
			c.command("delete", "persistentvolume", name, "--ignore-not-found", "--wait=false").Run())
	})
}

// watch hands over each new state of such objects, until the test ends.
func (c cluster) watch(kind string, handle func(storageObject) error) {
	cmd := c.command("get", "--raw", "/api/v1/"+kind+"?watch&timeoutSeconds=86400")
	printed, err := cmd.StdoutPipe()
	must(c.t, err)
	must(c.t, cmd.Start())
	ended := make(chan struct{})
	c.t.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended
		<-ended
		_ = cmd.Wait() // it was killed
	})
	go func() {
		defer close(ended)
		for events := json.NewDecoder(printed); ; {
			var event struct{ Object storageObject }
			if events.Decode(&event) != nil {
				return
			}
			if err := handle(event.Object); err != nil {
				c.t.Errorf("the provisioner, on %s: %v", event.Object.Metadata.Name, err)
			}
		}
	}()
}
