// Package mounter mounts masks and private folders in a running sandbox. It is the main process of a second
// container, which has the right to mount that the sandbox lacks. The service's end is folder/mask.
package mounter
