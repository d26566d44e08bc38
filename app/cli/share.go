package main

import "github.com/spf13/cobra"

func (c *cli) shareCommands() []*cobra.Command { return nil }
