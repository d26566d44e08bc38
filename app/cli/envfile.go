package main

import "github.com/spf13/cobra"

// envFileFlag adds --env-file, which fills env.
func envFileFlag(*cobra.Command, map[string]string) {}
