package main

import "github.com/spf13/cobra"

func (c *cli) historyCommands() []*cobra.Command { return nil }
