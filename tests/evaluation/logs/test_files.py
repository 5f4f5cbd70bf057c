"""Which files are logs."""

import gzip
import json

import pytest
from evaluation.logs.writing import CASES, REAL, harness, harness_file, inspect_log, write_json

import pacbound
from pacbound import PacboundError


def test_a_log_may_be_compressed_or_piped(cli, tmp_path):
    text = "".join(json.dumps(each) + "\n" for each in harness("a", 10))
    (tmp_path / "log.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    assert cli("certify log.jsonl.gz -q").out == cli("certify -q", text).out == cli("certify -m 40 --errors 30 -q").out


def test_a_damaged_log_is_refused(tmp_path):
    log = harness_file(tmp_path, "a", 10)
    log.write_text(log.read_text()[:-20])
    with pytest.raises(PacboundError, match="cut short or damaged near line 40"):
        pacbound.certify(log)
    with pytest.raises(PacboundError, match="with no samples"):
        pacbound.certify(write_json(tmp_path / "empty.json", inspect_log([])))
    with pytest.raises(PacboundError, match="a record has no 'id'"):
        pacbound.certify(write_json(tmp_path / "odd.json", inspect_log([], samples=[{}])))
    archive = bytearray((CASES / "inspect.eval").read_bytes())
    archive[archive.index(b"summaries.json") + 60] ^= 0xFF
    (tmp_path / "log.eval").write_bytes(archive)
    with pytest.raises(PacboundError, match="damaged"):
        pacbound.certify(tmp_path / "log.eval")


@pytest.mark.parametrize(
    ("name", "arguments", "errors"),
    [
        ("lm-eval-answers.jsonl", {"prediction": "filtered_resps"}, 10 / 40),
        ("openai-evals.jsonl", {"where": "type=match", "score": "data.correct"}, 1 / 4),
        ("keyed-by-id.json", {"score": "passed"}, 8 / 40),
    ],
)
def test_other_logs_are_tables(name, arguments, errors):
    result = pacbound.certify(CASES / name, **arguments)
    assert result.models[0].errors / result.rows == errors


def test_a_tools_own_listing_may_be_given_with_its_logs(tmp_path):
    assert pacbound.certify(sorted((REAL / "harness").iterdir()), score="acc").rows == 12
    log = write_json(tmp_path / "log.json", inspect_log(["C"] * 5))
    assert pacbound.certify([log, write_json(tmp_path / "logs.json", {"log.json": {}})]).rows == 5
    with pytest.raises(PacboundError, match="give only logs, or only tables"):
        pacbound.certify([log, write_json(tmp_path / "scores.json", [{"score": 1}])])
