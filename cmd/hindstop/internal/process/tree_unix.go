//go:build unix

package process

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
)

// killedBySignal is what a shell adds to a signal's number.
const killedBySignal = 128

// A tree is the process groups of a program's descendants. Agents put their
// commands in groups of their own, so the program's group is not enough.
type tree struct {
	leader  int
	groups  map[int]bool // as last seen, because an orphan may no longer show whose it was
	foreign map[int]bool // this process's own group, and those of children that it inherited
}

// A member is one live process.
type member struct{ pid, parent, group int }

func catchSignals(signals chan<- os.Signal) {
	for _, s := range []os.Signal{
		syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGTSTP,
	} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	// A reader that goes away must not take this process with it. Ignoring the signal would pass to the child.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
}

func start(cmd *exec.Cmd, exited chan<- int) (*tree, error) {
	t := &tree{foreign: map[int]bool{}}
	members, _ := listProcesses() // without a list, only the program's own group is ended
	for _, m := range members {
		t.foreign[m.group] = true
	}
	// In a mere group of its own, the program would be suspended when it read from the terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	adopt(cmd.SysProcAttr)
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // Linux takes the end of this thread for the end of the parent
		err := cmd.Start()
		if started <- err; err == nil {
			exited <- waitFor(cmd.Process.Pid)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	t.leader = cmd.Process.Pid
	t.groups = map[int]bool{t.leader: true}
	return t, nil
}

// waitFor also reaps adopted orphans, which the program would otherwise see as still running.
func waitFor(program int) int {
	target := program
	if adopts {
		target = -1
	}
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(target, &status, 0, nil); {
		case err != nil && !errors.Is(err, syscall.EINTR):
			return 1
		case pid == program && status.Signaled():
			return killedBySignal + int(status.Signal())
		case pid == program:
			return status.ExitStatus()
		}
	}
}

// release reaps the orphans that ended after the program did, which not every container's init would.
func (t *tree) release() {
	for pid := 1; adopts && pid > 0; {
		pid, _ = syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
	}
}

// forward passes a signal on, and reports whether it asks for the end.
func (t *tree) forward(received os.Signal) bool {
	s, _ := received.(syscall.Signal)
	if s == syscall.SIGTSTP { // suspending this process would leave the program running unwatched
		return false
	}
	if t.alive(); t.groups[t.leader] {
		_ = syscall.Kill(-t.leader, s) // it may have just gone
	}
	return s != syscall.SIGUSR1 && s != syscall.SIGUSR2
}

// end signals every group, and reports whether there was one.
func (t *tree) end(f force) bool {
	alive := t.alive()
	for group := range t.groups {
		_ = syscall.Kill(-group, [...]syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL}[f]) // it may have just gone
	}
	return alive
}

// alive brings the groups up to date, and reports whether there are any.
func (t *tree) alive() bool {
	members, err := listProcesses()
	if err != nil {
		maps.DeleteFunc(t.groups, func(group int, _ bool) bool { return syscall.Kill(-group, 0) != nil })
		return len(t.groups) > 0
	}
	self := os.Getpid()
	children := map[int][]member{}
	var found []member
	for _, m := range members {
		if t.groups[m.group] || adopts && m.parent == self && !t.foreign[m.group] {
			found = append(found, m)
		} else {
			children[m.parent] = append(children[m.parent], m)
		}
	}
	clear(t.groups)
	for i := 0; i < len(found); i++ {
		if group := found[i].group; group > 1 { // to kill, -1 means every process
			t.groups[group] = true
		}
		found = append(found, children[found[i].pid]...)
	}
	return len(t.groups) > 0
}
