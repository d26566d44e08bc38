package chat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"paddock/backend/agent/toolspec"
)

const maxSubject = 4096

// checkArguments returns a call's arguments as its tool takes them, or else tells the model what is wrong.
func (u *turn) checkArguments(tool, text string) (arguments []byte, fault string) {
	spec, known := toolspec.Find(tool)
	if !known && !u.isMCP(tool) {
		return nil, fmt.Sprintf("There is no tool named %q. Use exec, read, write, edit, glob, grep, or another that you were given.", tool)
	}
	var given map[string]any
	if err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(text), "{}")), &given); err != nil {
		return nil, fmt.Sprintf("This call was not run: its arguments are not a valid JSON object (%v). Send it again.", err)
	}
	if !known { // its server checks them
		if len(given) == 0 {
			text = "{}"
		}
		return []byte(text), ""
	}
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil }) // how some models leave one out
	schema, err := spec.Arguments.Resolve(nil)
	if err == nil {
		err = schema.Validate(given)
	}
	if err == nil {
		arguments, err = json.Marshal(given)
	}
	if err != nil {
		return nil, fmt.Sprintf("This call was not run: its arguments do not fit the tool (%.500s). Correct them.", err.Error())
	}
	return arguments, ""
}

// decode reads arguments that have been checked.
func decode[Args any](arguments []byte) (args Args) {
	_ = json.Unmarshal(arguments, &args)
	return args
}

// subjectOf is what a call is about, as far as its arguments tell.
func (u *turn) subjectOf(tool, arguments string) string {
	var given struct{ Command, Pattern, Path string }
	if u.isMCP(tool) || json.Unmarshal([]byte(arguments), &given) != nil {
		return shorten(arguments, maxSubject)
	}
	return shorten(cmp.Or(given.Command, given.Pattern, given.Path), maxSubject)
}
