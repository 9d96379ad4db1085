package browsertest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// TestMain sets these once. Without Chromium, browser stays nil.
var (
	binary  string
	browser context.Context
)

func TestMain(m *testing.M) {
	if err := withBrowser(m.Run); err != nil {
		log.Fatal(err)
	}
}

func findChromium() string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func withBrowser(run func() int) error {
	chromium := findChromium()
	if chromium == "" {
		fmt.Println("no Chromium on PATH: the browser tests are skipped")
		run()
		return nil
	}
	folder, err := os.MkdirTemp("", "hindstop-browsertest-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // temporary
	binary = filepath.Join(folder, "hindstop.exe")
	build := exec.Command("go", "build", "-o", binary, ".")
	build.Dir = ".."
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("build: %w\n%s", err, out)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // it cannot start as root otherwise
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	first, closeFirst := chromedp.NewContext(allocator)
	defer closeFirst()
	if err := chromedp.Do(first, chromedp.Navigate("about:blank")); err != nil {
		return fmt.Errorf("start %s: %w", chromium, err)
	}
	browser = first
	run()
	return nil
}

// A desk is a temporary folder in which the command runs.
type desk struct {
	*testing.T
	folder string
}

func newDesk(t *testing.T) desk {
	if browser == nil {
		t.Skip("no Chromium on PATH")
	}
	return desk{t, t.TempDir()}
}

func (d desk) save(name string, content []byte) {
	d.Helper()
	if err := os.WriteFile(filepath.Join(d.folder, name), content, 0o600); err != nil {
		d.Fatal(err)
	}
}

// hindstop allows the status 1, with which score reports what it found.
func (d desk) hindstop(args ...string) []byte {
	d.Helper()
	var complaints bytes.Buffer
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Stderr = d.folder, &complaints
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		d.Fatalf("hindstop %s: %v\n%s", strings.Join(args, " "), err, &complaints)
	}
	return out
}

// A tab shows one page. Anything on its console, which is where policy violations go too, fails the test.
type tab struct {
	desk
	ctx     context.Context
	address string
}

// open shows the page that a command writes.
func (d desk) open(args ...string) tab {
	d.Helper()
	d.hindstop(append(args, "-o", "page.html")...)
	ctx, closeTab := chromedp.NewContext(browser)
	d.Cleanup(closeTab)
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	d.Cleanup(cancel)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(d.folder, "page.html")), "/")}
	p := tab{d, ctx, address.String()}
	console := chromedp.Console(ctx)
	d.Cleanup(func() {
		const last = "end of the test"
		p.allowScripts(true)
		read[bool](p, "console.log(%q), true", last)
		for message, err := range console {
			if err != nil || message.Text == last {
				p.check(err)
				return
			}
			d.Errorf("console: %s", message)
		}
	})
	p.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(p.address))
	return p
}

func (p tab) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.check(chromedp.Do(p.ctx, actions...))
}

func (p tab) allowScripts(allow bool) {
	_, err := chromedp.Call(p.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !allow})
	p.check(err)
}

func read[T any](p tab, expression string, args ...any) T {
	p.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(expression, args...)))
	p.check(err)
	return value
}

func (p tab) text(selector string) string {
	p.Helper()
	return read[string](p, "document.querySelector(%q).textContent", selector)
}

// shown returns the text of each match that a reader can see.
func (p tab) shown(selector string) []string {
	p.Helper()
	return read[[]string](p, "[...document.querySelectorAll(%q)].filter(e => e.checkVisibility() && e.getClientRects().length).map(e => e.textContent)", selector)
}

func (p tab) wantShown(selector string, count int) {
	p.Helper()
	if got := len(p.shown(selector)); got != count {
		p.Errorf("%d of %s are shown, want %d", got, selector, count)
	}
}

func (p tab) click(selector string) {
	p.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p tab) waitFor(selector string) {
	p.Helper()
	p.do(chromedp.WaitVisible(chromedp.CSS(selector)))
}

func (p tab) set(selector string, value any) {
	p.Helper()
	read[bool](p, `((e) => (e.value = %q, e.dispatchEvent(new Event("input", {bubbles: true}))))(document.querySelector(%q))`, fmt.Sprint(value), selector)
}

func (p tab) wantToFitAPhone() {
	p.Helper()
	const width = 360
	p.do(chromedp.EmulateViewport(width, 740))
	if got := read[int](p, "document.documentElement.scrollWidth"); got > width {
		p.Errorf("the page is %d pixels wide on a screen of %d", got, width)
	}
}
