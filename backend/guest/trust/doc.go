// Package trust puts the authorities of the relay and of the computer where the programs in a container look for them.
package trust
