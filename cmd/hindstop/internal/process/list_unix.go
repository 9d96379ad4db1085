//go:build unix && !linux

package process

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
)

// adopts says that orphans of the tree become this process's children.
const adopts = false

func adopt(*syscall.SysProcAttr) {}

func listProcesses() ([]member, error) {
	table, err := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "state=").Output()
	var members []member
	for line := range strings.Lines(string(table)) {
		var m member
		var state string
		if _, err := fmt.Sscan(line, &m.pid, &m.parent, &m.group, &state); err == nil && state[0] != 'Z' {
			members = append(members, m)
		}
	}
	return members, err
}
