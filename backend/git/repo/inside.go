package repo

import "paddock/backend/api"

// HomeConfig is the file in a sandbox's home from which git has Paddock's settings. Git reads it before ~/.gitconfig.
const HomeConfig = ".config/git/config"

// TrustAnyOwner is a setting for git inside. An engine in a VM shows shared files as root's, and so do some disks.
// Git's check guards one account from another, and a sandbox has only one.
func TrustAnyOwner() string { return FormatSettings(api.GitSetting{Key: "safe.directory", Value: "*"}) }
