package flags

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// funcValue is a flag whose text goes through a function.
type funcValue struct {
	kind string
	set  func(string) error
}

func (f funcValue) String() string        { return "" }
func (f funcValue) Type() string          { return f.kind }
func (f funcValue) Set(text string) error { return f.set(text) }

// OneOf is a value that takes one of a few words.
func OneOf[T ~string](target *T, choices ...T) pflag.Value {
	var names []string
	for _, choice := range choices {
		names = append(names, string(choice))
	}
	return funcValue{strings.Join(names, "|"), func(text string) error {
		if *target = T(text); !slices.Contains(choices, *target) {
			return fmt.Errorf("choose one of %s", strings.Join(names, ", "))
		}
		return nil
	}}
}

func positive[T int64 | float64](kind string, target *T, parse func(string) (T, error)) pflag.Value {
	return funcValue{kind, func(text string) (err error) {
		if *target, err = parse(text); err == nil && *target <= 0 {
			err = fmt.Errorf("a cap must be above 0; leave the flag out for the default")
		}
		return err
	}}
}

// OptionalText is a flag whose empty value differs from none.
func OptionalText(kind string, target **string) pflag.Value {
	return funcValue{kind, func(text string) error {
		*target = &text
		return nil
	}}
}

// Switch adds a flag that turns something on, or with =false off. Left out, it leaves target nil.
func Switch(cmd *cobra.Command, target **bool, name, help string) {
	cmd.Flags().VarPF(funcValue{"bool", func(text string) error {
		on, err := strconv.ParseBool(text)
		*target = &on
		return err
	}}, name, "", help+"; --"+name+"=false ends that").NoOptDefVal = "true"
}

// Func is a value whose text goes to set. Help shows kind after the flag's name.
func Func(kind string, set func(string) error) pflag.Value { return funcValue{kind, set} }
