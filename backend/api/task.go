package api

import "time"

// NewTask makes a new sandbox a task: its first folder's repository is copied, on a branch of its own.
type NewTask struct {
	From  string `json:"from,omitempty" maxLength:"1000" doc:"A branch, tag or commit. Defaults to HEAD."`
	Dirty bool   `json:"dirty,omitempty" doc:"Take the folder's uncommitted work along."`
	Hold  bool   `json:"hold,omitempty" doc:"The prompt names and describes it, and the caller gives it to the agent later."`

	Resolved *Task `json:"resolved,omitempty" doc:"Set by the device that has the folder, for a server."`
}

// Task is what a sandbox has beyond any other, if it is a task.
type Task struct {
	Folder string `json:"folder" doc:"The project: the top of the repository, on the computer that has it."`
	Prompt string `json:"prompt" doc:"The first 2,000 characters of the first one."`
	Branch string `json:"branch" doc:"paddock/NAME, in the copy and once landed or pushed in the project."`
	Start  string `json:"start" doc:"The commit that it began from."`
	Dirty  bool   `json:"dirty,omitempty" doc:"It began with the folder's uncommitted work."`
	TaskCounts
	TaskOutcome
	Unlanded bool `json:"unlanded" doc:"It has work that is neither landed nor pushed."`
	Counting bool `json:"counting,omitempty" doc:"Its files may have changed since these figures, and new ones are on their way."`
}

// TaskCounts measure a task against its base, as of its newest checkpoint.
type TaskCounts struct {
	Ahead       int       `json:"ahead" doc:"Its commits that the base lacks."`
	Behind      int       `json:"behind" doc:"The base's commits that it lacks, including the unsent."`
	Files       int       `json:"files" doc:"Changed files, committed or not."`
	Lines       LineCount `json:"lines"`
	Uncommitted bool      `json:"uncommitted,omitempty" doc:"Some of that is not committed."`
	Conflicts   []string  `json:"conflicts,omitempty" doc:"The first 100 files that an unfinished merge has left in conflict."`
	Tree        string    `json:"tree,omitempty" doc:"Names the content of all its files."`
}

// TaskOutcome is what only the computer that has the project knows of a task.
type TaskOutcome struct {
	Base   string   `json:"base" doc:"The branch that it began from. Empty if it began from a tag or a commit."`
	Landed *Landing `json:"landed,omitempty" doc:"The last landing."`
	Pushed *Push    `json:"pushed,omitempty" doc:"The last push."`
	Unsent int      `json:"unsent,omitempty" doc:"The base's new commits that have not been sent to it."`
}

// Landing is the merge of a task into a branch of its project.
type Landing struct {
	Into   string    `json:"into"`
	Before string    `json:"before" doc:"The commit that the branch was at."`
	After  string    `json:"after" doc:"The commit that it was moved to."`
	Tip    string    `json:"tip" doc:"The task's newest commit."`
	Tree   string    `json:"tree" doc:"The task's tree."`
	Squash bool      `json:"squash,omitempty"`
	Time   time.Time `json:"time"`
}

// Push is a task's branch on a git remote.
type Push struct {
	Remote      string    `json:"remote" doc:"The git remote's name, such as origin."`
	Tip         string    `json:"tip"`
	Tree        string    `json:"tree"`
	PullRequest string    `json:"pullRequest,omitempty" doc:"Its web address."`
	Time        time.Time `json:"time"`
}

// Land asks for a task's work to be committed, and merged or pushed.
type Land struct {
	Into    string `json:"into,omitempty" maxLength:"1000" doc:"The branch to merge into, or a pull request's base. Defaults to the task's."`
	Squash  bool   `json:"squash,omitempty" doc:"Merge as one commit."`
	Push    bool   `json:"push,omitempty" doc:"Push the branch, and merge nothing."`
	PR      bool   `json:"pr,omitempty" doc:"Push the branch, and open a pull request with gh."`
	Message string `json:"message,omitempty" maxLength:"20000" doc:"For the commits that are made, and the pull request."`
	Hash    string `json:"hash,omitempty" maxLength:"200" doc:"That of the review. The call is refused if the files have changed since."`
}

// Landed is what a Land did. With conflicts, it changed nothing in the project.
type Landed struct {
	Branch    string   `json:"branch"`
	Into      string   `json:"into,omitempty"`
	Conflicts []string `json:"conflicts,omitempty" doc:"The files that both sides have changed in the same place."`
	Nothing   bool     `json:"nothing,omitempty" doc:"The branch had all of the task's work already."`
	Landing   *Landing `json:"landing,omitempty"`
	Push      *Push    `json:"push,omitempty"`
	OldTip    string   `json:"oldTip,omitempty" doc:"The ref that keeps the branch's last tip, since the agent rewrote its history."`
	Left      string   `json:"left,omitempty" doc:"The work that is still only in the sandbox, such as a stash. May quote an agent."`
}

// Updated is what a merge of the base into a task did.
type Updated struct {
	Base      string   `json:"base"`
	Merged    int      `json:"merged" doc:"How many of the base's commits the task lacked."`
	Conflicts []string `json:"conflicts,omitempty" doc:"The merge is left unfinished inside, with markers in these files."`
}

// UpdateTask asks for a branch of the project to be merged into a task.
type UpdateTask struct {
	From string `json:"from,omitempty" maxLength:"1000" doc:"Defaults to its base. Another branch becomes its base."`
}

// Branches are those of a project.
type Branches struct {
	Folder   string   `json:"folder" doc:"The top of the repository."`
	Current  string   `json:"current" doc:"Empty if HEAD is on none."`
	Branches []string `json:"branches" doc:"Up to 1,000, the one with the newest commit first."`
}

// Turn is one turn of an agent's. In a sandbox that has had none, it is a run of commands that changed files.
type Turn struct {
	Number int       `json:"number" doc:"From 1, among those that checkpoints still hold."`
	Prompt string    `json:"prompt" doc:"Its start."`
	Time   time.Time `json:"time"`
	Since  string    `json:"since" doc:"The checkpoint before it."`
	Until  string    `json:"until,omitempty" doc:"The checkpoint after it; missing while it lasts."`
}

// Review is a whole task against its base, committed or not, or one turn.
type Review struct {
	Files   []ReviewedFile `json:"files" doc:"The first 5,000, by path."`
	More    int            `json:"more" doc:"How many more there are."`
	Commits []Commit       `json:"commits" doc:"Of a whole task: the newest 1,000, newest first."`
	Hash    string         `json:"hash,omitempty" doc:"Of a whole task: names its files and this list. Give it to land, to land just this."`
}

// ReviewedFile is one file of a Review.
type ReviewedFile struct {
	Change
	From string `json:"from,omitempty" doc:"Its path before, if it was moved. Its change is then modified."`
	Hash string `json:"hash" doc:"Differs whenever either side does, so a mark of having seen it can hang on that."`
}

// FileSides is one file before and after.
type FileSides struct {
	Before *FileSide `json:"before,omitempty" doc:"Missing where there is no file."`
	After  *FileSide `json:"after,omitempty"`
	Hunks  []Hunk    `json:"hunks" doc:"If both sides are text, or missing."`
}

// FileSide is a whole file. One over 4 MB, or one that is neither text nor an image, has only a size.
type FileSide struct {
	Size      int64   `json:"size"`
	Text      *string `json:"text,omitempty" doc:"A symlink's is its target."`
	Image     []byte  `json:"image,omitempty"`
	MediaType string  `json:"mediaType,omitempty" doc:"Of the image."`
}

// RevertFile gives one file of a task its base's content.
type RevertFile struct {
	Path string `json:"path" minLength:"1" maxLength:"4096"`
	From string `json:"from,omitempty" maxLength:"4096" doc:"As it was listed."`
}

// MaxReviewed is how many files a Review lists.
const MaxReviewed = 5000

// TurnAt returns the turn with that number.
func TurnAt(turns []Turn, number int) (Turn, error) {
	switch {
	case len(turns) == 0:
		return Turn{}, Errorf(CodeNotFound, "The sandbox has had no turn yet.").Then("Leave the turn out to see all changes.")
	case number < 1 || number > len(turns):
		return Turn{}, Errorf(CodeNotFound, "There is no turn %d.", number).Then("Give a number from 1 to %d.", len(turns))
	}
	return turns[number-1], nil
}
