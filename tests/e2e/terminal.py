"""A program in a real terminal: tmux, on a socket of its own."""

import re
import shlex
import subprocess

from waiting import PATIENCE, until

# A shell with job control, which records how the program left the terminal.
SHELL = """
folder=$1; shift
set -m
trap : INT
until [ -e "$folder/go" ]; do sleep 0.01; done
echo "shell text"
stty -g >"$folder/modes-before"
sh -c 'echo $$ >"$0/pid"; exec "$@"' "$folder" "$@"
status=$?
while stty -g >"$folder/modes-after"; [ $status = 148 ]; do
    echo "in the background"
    read -r _
    fg
    status=$?
done
echo $status >"$folder/status"
echo "back in the shell"
exec cat
"""


class Terminal:
    def __init__(self, folder, cwd, env, command, size):
        self.folder, self.env, self.hung_up = folder, env, False
        (folder / "config").write_text("set -g status off\nset -g default-terminal screen-256color")
        place = ["-c", str(cwd), "-x", str(size[0]), "-y", str(size[1])]
        self.tmux("new-session", "-d", *place, "sh", "-c", SHELL, "sh", str(folder), *command)
        self.tmux("pipe-pane", f"cat >{shlex.quote(str(folder / 'output'))}")
        self.resize(*size)
        (folder / "go").touch()

    def tmux(self, *arguments, check=True):
        command = ["tmux", "-u", "-S", self.folder / "tmux", "-f", self.folder / "config"]
        return subprocess.run(
            [*command, *arguments],
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
            check=check,
        ).stdout

    def close(self):
        self.hung_up = True
        self.tmux("kill-server", check=False)

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def enter(self, line):
        self.type(line + "\r")

    def paste(self, text):
        self.tmux("set-buffer", "--", text, ";", "paste-buffer", "-p")

    def resize(self, width, height):
        self.tmux("resize-window", "-x", str(width), "-y", str(height))

    def screen(self, *flags):
        return self.tmux("capture-pane", "-p", *flags)

    def expect(self, pattern, patience=PATIENCE):
        """Waits until the screen matches, and returns the match."""
        return until(
            lambda: re.search(pattern, self.screen(), re.MULTILINE),
            lambda: f"the screen never showed /{pattern}/:\n{self.screen()}",
            patience,
        )

    def expect_no(self, pattern):
        until(
            lambda: not re.search(pattern, self.screen(), re.MULTILINE),
            lambda: f"the screen still shows /{pattern}/:\n{self.screen()}",
        )

    def output(self):
        """Every byte that has reached the terminal."""
        path = self.folder / "output"
        return path.read_bytes() if path.exists() else b""

    def pid(self):
        return int((self.folder / "pid").read_text())

    def ended(self):
        return (self.folder / "status").exists()

    def status(self):
        self.expect("back in the shell")
        return int((self.folder / "status").read_text())

    def assert_restored(self):
        assert self.tmux("display", "-p", "#{alternate_on} #{cursor_flag}") == "0 1\n"
        assert "shell text" in self.screen("-S", "-")
        before, after = (self.folder / name for name in ("modes-before", "modes-after"))
        assert before.read_text() == after.read_text(), "the terminal's modes have changed"
        until(lambda: self.output().rfind(b"[?2004l") > self.output().rfind(b"[?2004h"), "paste")
