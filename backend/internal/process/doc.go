// Package process starts programs in sessions of their own, collects their
// output, and ends them together with everything that they started.
//
// It works on Linux and macOS.
package process
