package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// adopts says that orphans of the tree become this process's children.
const adopts = true

// adopt keeps orphans in the tree, and has the program told if this process is killed outright.
func adopt(attributes *syscall.SysProcAttr) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // without it, only orphans escape
	attributes.Pdeathsig = syscall.SIGTERM
}

func listProcesses() ([]member, error) {
	// A /proc of another namespace would give numbers that mean other processes here.
	if self, err := os.Readlink("/proc/self"); err != nil || self != strconv.Itoa(os.Getpid()) {
		return nil, os.ErrNotExist
	}
	entries, err := os.ReadDir("/proc")
	var members []member
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat") // empty if it has just gone
		m, state := member{pid: pid}, ""
		afterName := string(stat[bytes.LastIndexByte(stat, ')')+1:])
		if _, err := fmt.Sscan(afterName, &state, &m.parent, &m.group); err == nil && state != "Z" {
			members = append(members, m)
		}
	}
	return members, err
}
