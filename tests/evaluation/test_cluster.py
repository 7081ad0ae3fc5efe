import socket
import subprocess
import sys
from pathlib import Path

from support.benchmark import FILES, results, write_benchmark

ROOT = Path(__file__).parents[2]


def answers(out):
    return sorted((row["room"], row["number"], row["candidates"], row["score"]) for row in results(out))


def test_two_ray_nodes_finish_a_run_with_the_answers_of_one_process(cli):
    write_benchmark(["a", "b", "c", "d", "e"])
    cli("eval", *FILES, "--out", "run")
    alone = answers("run")
    stored = Path("run/results.jsonl")
    stored.write_bytes(stored.read_bytes().splitlines(keepends=True)[0])
    on_ray = [ROOT / "scripts/confine.sh", sys.executable, ROOT / "tests/support/two_ray_nodes.py"]
    done = subprocess.run([*on_ray, "eval", *FILES, "--out", "run"], capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert "2 Ray nodes" in done.stderr
    assert "external connectivity" not in done.stderr
    assert answers("run") == alone


def test_an_address_where_nothing_listens_is_refused_before_ray_tries_it(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", object())
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{not_listening.getsockname()[1]}"

        assert "No Ray cluster answers" in cli("eval", *FILES, "--out", "run", "--ray", address, code=1).err


def test_without_ray_the_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)

    assert "'ray' extra" in cli("eval", *FILES, "--out", "run", "--ray", "auto", code=1).err
