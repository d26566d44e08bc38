package program

import (
	"context"
	"encoding/json"
	"os"

	"paddock/backend/api"
	"paddock/backend/home"
)

const requestVariable = "PADDOCK_SERVE"

// Request is what `paddock serve` asks of the service.
type Request struct {
	// Paddock is the path of the command line. Original opens the same program after an upgrade has replaced that file.
	Paddock, Original string
	// Release decides which of two services gives way, and Args are what a later one is started with.
	Release home.Release
	Args    []string
	// Listen is the address for paired devices, which Allows holds for. Empty opens no port.
	Listen string
	Allows api.Allowances
}

// Serve becomes the service, with the request's Args, Listen and Allows.
func (s Service) Serve(ctx context.Context, request Request) error {
	request.Paddock, request.Original, request.Release = s.Paddock, passSelf(s.Paddock), s.Release
	encoded, err := json.Marshal(request)
	if err != nil {
		return err
	}
	if err := os.Setenv(requestVariable, string(encoded)); err != nil {
		return err
	}
	return s.Become(ctx, request.Args...) // for the process list
}

// TakeRequest returns what Serve passed on, and keeps it from this process's children.
func TakeRequest() (request Request, found bool) {
	err := json.Unmarshal([]byte(os.Getenv(requestVariable)), &request)
	_ = os.Unsetenv(requestVariable) // the name is valid
	keepFromChildren(request.Original)
	return request, err == nil
}
