package process

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A tree is a job, which holds every descendant and dies with this process.
type tree struct {
	job    windows.Handle
	leader uint32
}

func catchSignals(signals chan<- os.Signal) { signal.Notify(signals, os.Interrupt, syscall.SIGTERM) }

func start(cmd *exec.Cmd, exited chan<- int) (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return nil, err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	var joinErr error
	err = cmd.Process.WithHandle(func(handle uintptr) { joinErr = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	if err = errors.Join(err, joinErr); err != nil {
		return nil, errors.Join(err, cmd.Process.Kill())
	}
	go func() {
		_ = cmd.Wait() // the status says it
		exited <- cmd.ProcessState.ExitCode()
	}()
	return &tree{job, uint32(cmd.Process.Pid)}, nil
}

func (t *tree) release() { _ = windows.CloseHandle(t.job) } // nothing is left to do about a failure

func (t *tree) forward(os.Signal) bool {
	t.end(interrupt)
	return true
}

// end has only Ctrl+Break to ask with, since a group of its own gets no Ctrl+C.
func (t *tree) end(f force) bool {
	alive := t.alive()
	if f == kill {
		_ = windows.TerminateJobObject(t.job, 1) // a survivor shows in alive
	} else if alive {
		_ = windows.GenerateConsoleCtrlEvent(windows.CTRL_BREAK_EVENT, t.leader) // fails without a console
	}
	return alive
}

func (t *tree) alive() bool {
	var accounts struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		_      [4]int64
		_      [2]uint32
		active uint32
		_      uint32
	}
	err := windows.QueryInformationJobObject(t.job, windows.JobObjectBasicAccountingInformation, uintptr(unsafe.Pointer(&accounts)), uint32(unsafe.Sizeof(accounts)), nil)
	return err != nil || accounts.active > 0
}
