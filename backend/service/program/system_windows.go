package program

import (
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// become runs the program as a child and ends as that does, since Windows cannot replace a process. Both get the console's Ctrl-C.
func become(path string, args []string) error {
	cmd := exec.Command(path, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = endWithThis(cmd.Process) // it serves all the same
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return err
	}
	os.Exit(cmd.ProcessState.ExitCode())
	return nil
}

// endWithThis has the child end when this process is killed. What the child starts, such as an engine's VM, runs on.
func endWithThis(child *os.Process) error {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	handle, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(child.Pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // the job holds the process by itself
	return windows.AssignProcessToJobObject(job, handle)
}

// trusted holds for any file, since Windows loads libraries from a program's folder anyway.
func trusted(_, _ string) bool { return true }
