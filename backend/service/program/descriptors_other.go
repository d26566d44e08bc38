//go:build !linux

package program

import "errors"

func (Service) inMemory() (string, error) { return "", errors.ErrUnsupported }

func passSelf(path string) string { return path }

func keepFromChildren(string) {}
