package chat

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/internal/terminal"
	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

// chat is one run of `paddock chat`.
type chat struct {
	*session.Session
	name, conversation string
	model              api.ChatModel
	keyboard           *keyboard // nil without a terminal
}

func chatCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "chat NAME", Short: "Talk to the built-in agent", Args: cobra.ExactArgs(1), ValidArgsFunction: c.CompleteSandbox,
		Example: "  paddock chat shop\n  paddock chat shop -p 'fix the failing test'\n" +
			"  paddock chat shop --provider openai --base-url http://localhost:11434/v1 --model qwen3 --save",
	}
	t, set := &chat{Session: c}, cmd.Flags()
	prompt := set.StringP("prompt", "p", "", "send this `PROMPT`, print the answer and exit")
	set.StringVar((*string)(&t.model.Provider), "provider", "",
		"the `API` that the server speaks: anthropic, or openai for any compatible one")
	set.StringVar(&t.model.Model, "model", "", "the model's `NAME`")
	set.StringVar(&t.model.BaseURL, "base-url", "", "the server's `URL`, if it is not the provider's own")
	save := set.Bool("save", false, "make this model the default, and exit")
	latest := set.BoolP("continue", "c", false, "carry on the latest conversation")
	set.StringVar(&t.conversation, "resume", "", "carry on the conversation with this `ID`")
	list := set.Bool("list", false, "list the conversations")
	models := set.Bool("models", false, "list the server's models")
	remove := set.String("delete", "", "delete the conversation with this `ID`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if p := t.model.Provider; p != "" && p != api.Anthropic && p != api.OpenAI {
			return exit.Usagef("there is no provider named %q; choose anthropic or openai", p)
		}
		if err := cmd.ValidateFlagGroups(); err != nil {
			return exit.Usagef("%w", err)
		}
		ctx := cmd.Context()
		sandbox, err := c.Sandbox(ctx, args[0])
		if err != nil {
			return err
		}
		switch t.name = sandbox.Name; {
		case *list:
			return t.list(ctx)
		case *models:
			return t.listModels(ctx)
		case set.Changed("delete"):
			return t.done(c.DeleteConversation(ctx, t.name, *remove), "Deleted.")
		case *save:
			return t.done(c.SetChatModel(ctx, api.SetChatModel{Model: t.model}), "New conversations use this model.")
		case *latest:
			if err := t.findLatest(ctx); err != nil {
				return err
			}
		}
		return t.talk(ctx, *prompt, set.Changed("prompt"))
	}
	cmd.MarkFlagsMutuallyExclusive("prompt", "list", "models", "delete", "save")
	cmd.MarkFlagsMutuallyExclusive("continue", "resume")
	return cmd
}

func (t *chat) done(err error, sentence string) error {
	if err != nil {
		return err
	}
	return t.Out.Result(struct{}{}, "%s", sentence)
}

func (t *chat) list(ctx context.Context) error {
	all, err := t.Conversations(ctx, t.name)
	if err != nil {
		return err
	}
	header := []string{"ID", "LAST", "STATE", "MODEL", "TOKENS", "TITLE"}
	return output.List(t.Out, all, "No conversations.", header, func(c api.Conversation) []string {
		return []string{c.ID, c.UpdatedAt.Local().Format(time.DateTime), string(c.State), c.Model.Model,
			strconv.FormatInt(c.Tokens.Input+c.Tokens.Output, 10), c.Title}
	})
}

func (t *chat) listModels(ctx context.Context) error {
	names, err := t.ChatModels(ctx, api.FindChatModels{Sandbox: t.name, Model: t.model})
	if err != nil {
		return err
	}
	return output.List(t.Out, names, "The server lists no models.", []string{"MODEL"}, func(name string) []string { return []string{name} })
}

func (t *chat) findLatest(ctx context.Context) error {
	all, err := t.Conversations(ctx, t.name)
	if err == nil && len(all) == 0 {
		err = api.Errorf(api.CodeNotFound, "The sandbox %s has no conversation yet.", t.name).Then("Leave out --continue.")
	}
	if err == nil {
		t.conversation = all[0].ID
	}
	return err
}

// talk takes one prompt from the flag or a pipe, or many from the terminal.
func (t *chat) talk(ctx context.Context, prompt string, given bool) error {
	if t.In.Interactive {
		t.keyboard = new(keyboard)
	}
	switch {
	case given:
	case t.keyboard != nil:
		return t.converse(ctx)
	default:
		piped, err := t.In.Text(ctx, quantity.MB)
		if err != nil {
			return err
		}
		prompt = string(piped)
	}
	return t.turn(ctx, prompt, terminal.Is(t.Out.Stdout) && !t.Out.JSON)
}

func (t *chat) converse(ctx context.Context) error {
	// Here Ctrl-C ends a turn, not the program.
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	t.Out.Note("The built-in agent, in %s. Ctrl-C stops a turn, /new starts a new conversation, and Ctrl-D leaves.", t.name)
	for {
		line, err := t.keyboard.prompt(ctx)
		switch line = strings.TrimSpace(line); {
		case errors.Is(err, io.EOF) || line == "/exit" || line == "/quit":
			if t.conversation != "" {
				t.Out.Note("Carry on with `%s chat %s --resume %s`.", t.Paddock(), t.name, t.conversation)
			}
			return nil
		case err != nil:
			return err
		case line == "/new":
			t.conversation = ""
		case line != "":
			interruptible, over := signal.NotifyContext(ctx, os.Interrupt)
			if err := t.turn(interruptible, line, !t.Out.JSON); err != nil && interruptible.Err() == nil {
				t.Out.Note("%s", visible.Text(err.Error()))
			}
			over()
		}
	}
}
