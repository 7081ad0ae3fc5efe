"""Runs a scripted VLM server in a process of its own, which a test can kill, freeze and restart on the same port."""

import signal
import socket
import subprocess
import sys
from contextlib import AbstractContextManager
from pathlib import Path


class VlmProcess(AbstractContextManager):
    """Reads every command as asking for a chair, and chooses `object_id`."""

    def __init__(self, object_id):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._arguments = [str(free.getsockname()[1]), str(object_id)]
        self.url = f"http://127.0.0.1:{self._arguments[0]}/v1"
        self.start()

    def start(self):
        command = [sys.executable, "-m", __name__, *self._arguments]
        self._process = subprocess.Popen(command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE)
        with self._process.stdout as output:
            assert output.readline()

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def __exit__(self, *_):
        self.kill()


if __name__ == "__main__":
    from support.scripted_server import ScriptedServer, parse

    def reply(request):
        has_picture = len(request["messages"][-1]["content"]) > 1
        return f"Predicted ID: {sys.argv[2]}" if has_picture else parse("chair")

    server = ScriptedServer(reply, port=int(sys.argv[1]))
    print("listening", flush=True)
    server.closing.wait()
