package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// standIn is an agent for tests of guard. It does what its arguments say, in order.
func standIn() {
	must := func(err error) {
		if err != nil {
			fmt.Fprintln(os.Stderr, "stand-in:", err)
			os.Exit(99)
		}
	}
	signals := make(chan os.Signal, 8)
	for _, arg := range os.Args[1:] {
		switch verb, operand, _ := strings.Cut(arg, "="); verb {
		case "print":
			log, err := os.ReadFile(operand)
			must(err)
			for line := range bytes.Lines(log) {
				_, err = os.Stdout.Write(line)
				must(err)
			}
		case "catch":
			signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		case "await":
			fmt.Fprintln(os.Stderr, "stand-in got", <-signals)
		case "await-file":
			for _, err := os.Stat(operand); err != nil; _, err = os.Stat(operand) {
				time.Sleep(5 * time.Millisecond)
			}
		case "spawn": // another stand-in, which shares this one's output
			child := exec.Command(os.Args[0], strings.Fields(operand)...)
			child.Stdout = os.Stdout
			detach(child)
			must(child.Start())
		case "pid":
			must(os.WriteFile(operand+".new", []byte(strconv.Itoa(os.Getpid())), 0o644))
			must(os.Rename(operand+".new", operand))
		case "hang": // long enough to fail any test that waits for it
			time.Sleep(2 * time.Minute)
			must(os.ErrDeadlineExceeded)
		case "exit":
			status, err := strconv.Atoi(operand)
			must(err)
			os.Exit(status)
		default:
			must(fmt.Errorf("unknown verb %q", verb))
		}
	}
}
