import hashlib
import io
import json
import os
import subprocess
import sys
from collections import Counter

import pytest

import swordplay
from support.replays import rewritten
from swordplay.cli import main


def sim(capsys, *words):
    assert main(["sim", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_outcome_counts_and_digests_the_log(capsys, tmp_path):
    outcome = sim(capsys, "--seconds", 20, "--fighters", 6, "--log", tmp_path / "events.jsonl")
    log = (tmp_path / "events.jsonl").read_bytes()
    kinds = Counter(json.loads(line)["kind"] for line in log.splitlines())
    assert outcome == {
        "fighters": 6,
        "alive": 6 - kinds["death"],
        "events": kinds,
        "digest": hashlib.sha256(log).hexdigest(),
        "kernels": swordplay.KERNELS,
    }
    assert kinds["hit"] > 10


def test_one_seed_gives_one_digest_in_any_process(capsys):
    words = ["battle", "--fighters", "40", "--seconds", "15"]
    command = [sys.executable, "-m", "swordplay", "sim", *words, "--json"]
    elsewhere = json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "77"}))
    assert sim(capsys, *words)["digest"] == elsewhere["digest"] != sim(capsys, *words, "--seed", 1)["digest"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["sim", "dual"], "did you mean 'duel'"),
        (["sim", "--model", "gone.glb"], "gone.glb: no such file"),
        (["sim", "--level", "gone.obj"], "gone.obj: no such file"),
        (["sim", "--weapons", "gone.toml"], "gone.toml: no such file"),
        (["sim", "--seconds", "nan"], "--seconds must be a finite number"),
        (["sim", "--fighters", "-1"], "fighters must be at least 0"),
        (["sim", "--log", "."], "cannot be written"),
        (["replay", __file__], "not a whole swordplay replay"),
    ],
)
def test_bad_input_exits_with_2_and_says_why(capsys, words, message):
    assert main(words) == 2
    assert message in capsys.readouterr().err


def test_a_recorded_fight_checks_and_an_altered_one_names_its_tick(capsys, tmp_path):
    file = tmp_path / "duel.replay"
    digest = sim(capsys, "duel", "--seconds", 5, "--record", file)["digest"]
    assert main(["replay", str(file), "--check"]) == 0
    assert f"Digest {digest[:16]}" in capsys.readouterr().out

    rewritten(file, lambda script, _: script["checksums"].__setitem__(200, 0))
    assert main(["replay", str(file), "--check"]) == 1
    assert "diverges at tick 200 of 300" in capsys.readouterr().err


def test_output_is_utf_8_whatever_code_page_the_system_gives_it(tmp_path, monkeypatch):
    scene = tmp_path / "one.scene.toml"
    scene.write_text('[[squads]]\nteam = "青"', encoding="utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert main(["sim", str(scene), "--seconds", "0"]) == 0
    assert "青 1 of 1".encode() in sys.stdout.buffer.getvalue()
