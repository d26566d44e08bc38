package api

import "time"

// Limits of the Files tab and of `paddock files`.
const (
	MaxTransfer = 64 << 30 // bytes in one file
	MaxListed   = 20_000   // entries of one folder
)

// FileKind is what an entry of a folder is or, for a symlink, leads to.
type FileKind string

// The kinds of entry. OtherFile cannot be opened: a pipe, a device, a broken symlink, or a name that is not UTF-8.
const (
	PlainFile  FileKind = "file"
	FolderFile FileKind = "folder"
	OtherFile  FileKind = "other"
)

// FileEntry is one entry of a folder in a sandbox.
type FileEntry struct {
	Name       string    `json:"name"`
	Kind       FileKind  `json:"kind" enum:"file,folder,other"`
	Link       string    `json:"link,omitempty" doc:"For a symlink, its target."`
	Size       int64     `json:"size"`
	Modified   time.Time `json:"modified"`
	Executable bool      `json:"executable,omitempty"`
}

// FileListing is a folder as the agent sees it, without what is hidden.
type FileListing struct {
	Path      string        `json:"path" doc:"The folder's real path inside the sandbox."`
	Parent    string        `json:"parent,omitempty" doc:"Empty where there is none that can be listed."`
	Entries   []FileEntry   `json:"entries" doc:"Folders first, by name."`
	Single    bool          `json:"single,omitempty" doc:"The path that was asked for is no folder, and is the one entry."`
	Truncated bool          `json:"truncated,omitempty"`
	Writable  bool          `json:"writable"`
	Roots     []Folder      `json:"roots" doc:"The shared folders, by their paths inside."`
	Omitted   []OmittedFile `json:"omitted,omitempty" doc:"If asked for: what a download of the folder leaves out, at any depth."`
}

// OmittedFile is an entry that the download of a folder leaves out.
type OmittedFile struct {
	Path   string `json:"path" doc:"From that folder."`
	Reason string `json:"reason"`
}

// FileUpload describes a file that is sent into a sandbox.
type FileUpload struct {
	Path       string `json:"path"`
	Size       int64  `json:"size"`
	Replace    bool   `json:"replace,omitempty"`
	Executable bool   `json:"executable,omitempty"`
}

// NewFolder makes a folder in a sandbox, with those above it. One that exists is no error.
type NewFolder struct {
	Path string `json:"path"`
}
