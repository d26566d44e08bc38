// Package describe words what several commands say about a sandbox, its folders and its requests.
package describe
