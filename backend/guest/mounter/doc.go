// Package mounter mounts masks and private folders in a running sandbox, and leads its outgoing connections to the guest. It is the
// main process of a second container, which has the rights that the sandbox lacks. The service's ends are folder/mask and engine/launch.
package mounter
