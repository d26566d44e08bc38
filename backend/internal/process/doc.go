// Package process starts programs in sessions of their own, collects their
// output, and ends them together with everything that they started.
//
// That works on Linux and macOS. The package also reads what Linux's /proc says of a process.
package process
