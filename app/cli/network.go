package main

import "github.com/spf13/cobra"

func (c *cli) networkCommands() []*cobra.Command { return nil }
