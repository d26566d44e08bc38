// Package patharg reads the arguments that name folders and files.
package patharg
