"""Which logs are one run, and the gate between runs."""

import json

import pytest
from evaluation.logs.writing import (
    harness,
    harness_file,
    inspect_log,
    means,
    promptfoo_result,
    with_judge,
    write_json,
    write_lines,
)
from scipy.stats import beta

import pacbound
from pacbound import PacboundError


def test_inspect_logs_are_joined_by_model_and_sliced_by_task(tmp_path):
    for model, task, right in [("a", "law", 2), ("a", "art", 4), ("b", "law", 6), ("b", "art", 8)]:
        write_json(tmp_path / f"{model}-{task}.json", inspect_log([i < right for i in range(10)], model, task))
    result = pacbound.certify(tmp_path)
    assert (means(result), result.rows, result.columns.by) == ({"a": 0.3, "b": 0.7}, 20, "task")
    assert [(each.value, each.errors) for each in result.models[0].slices] == [("art", 6), ("law", 8)]


def test_two_runs_of_one_model_are_told_apart_by_their_folders(tmp_path):
    logs = [
        write_json(tmp_path / name / "log.json", inspect_log([value] * 9)) for name, value in [("old", 0), ("new", 1)]
    ]
    assert pacbound.certify(logs, baseline="old").decision == "pass"


@pytest.fixture
def release(tmp_path):
    for name, gain in [("old", 0), ("new", 15)]:
        harness_file(tmp_path / name / "org__model", "arc_easy", 10 + gain)
        harness_file(tmp_path / name / "org__model", "piqa", 20 + gain)
        harness_file(tmp_path / name / "org__model", "gsm8k", 5 + gain, metric="exact_match", filter_name="strict")
        write_json(tmp_path / name / "org__model" / "results.json", {"results": {"piqa": {"acc,none": 0.5}}})
    return tmp_path


def test_folders_of_logs_are_a_release_gate(cli, release):
    files = " ".join(str(each.relative_to(release)) for each in sorted(release.rglob("*.jsonl")))
    for line in (f"certify {files} --baseline old", "certify old new --baseline old/"):
        status, out, _ = cli(f"{line} --format json")
        found = {each["name"]: (each["errors"], each["shortfall"] is not None) for each in json.loads(out)["models"]}
        assert (status, json.loads(out)["tried"]) == (0, 4)
        assert found == {
            "old/acc": (50, False),
            "new/acc": (20, True),
            "old/exact_match": (35, False),
            "new/exact_match": (20, True),
        }
    assert cli("certify old new --baseline new").status == 1
    assert len(cli("certify old new --only new -q").out.split()) == 2


def test_a_gate_does_not_pass_a_model_that_skipped_a_task(cli, release):
    next(release.glob("new/*/samples_gsm8k*")).unlink()
    status, _, err = cli("certify old new --baseline old")
    assert (status, "'new' has no result for 40 item(s)" in err) == (2, True)
    assert cli("certify old new --baseline old --missing-as-worst").status == 1


def test_files_in_one_folder_that_share_questions_are_different_models(tmp_path):
    logs = [write_lines(tmp_path / f"{name}.jsonl", harness("a", right)) for name, right in [("old", 10), ("new", 30)]]
    assert means(pacbound.certify(logs)) == {"old": 0.25, "new": 0.75}
    assert pacbound.certify([logs[0], logs[0]]).rows == 40


def test_slices_by_two_fields_of_a_log(release):
    result = pacbound.certify(release / "old", score="acc", by=["task", "doc.subject"])
    assert [(each.value, each.rows) for each in result.models[0].slices] == [
        (f"{task}, {subject}", 20) for task in ("arc_easy", "piqa") for subject in "ab"
    ]


def test_a_scorer_that_failed_on_every_sample_fails_a_gate(tmp_path):
    result = pacbound.certify(write_json(tmp_path / "log.json", with_judge([float("nan")] * 40)), at_least=0.5)
    assert (means(result), result.decision) == ({"org/small/grade": 1, "org/small/judge": 0}, "fail")


def test_one_stray_text_does_not_take_a_metric_out_of_a_gate(tmp_path):
    log = write_json(tmp_path / "log.json", with_judge(["C"] * 10 + ["I"] * 29 + ["no verdict"]))
    with pytest.raises(PacboundError, match=r"judge has 'no verdict'.*missing_as_worst"):
        pacbound.certify(log, at_least=0.5)
    assert means(pacbound.certify(log, missing_as_worst=True))["org/small/judge"] == 0.25


def test_one_value_out_of_range_does_not_take_a_metric_out_of_a_gate(tmp_path):
    with pytest.raises(PacboundError, match=r"judge cannot be certified: it has -0\.01"):
        pacbound.certify(write_json(tmp_path / "log.json", with_judge([0.2] * 39 + [-0.01])), at_least=0.5)
    assert pacbound.certify(write_json(tmp_path / "log.json", with_judge([-7.5] * 40)), at_least=0.5).decision == "pass"


def test_a_baseline_with_another_scorer_is_not_given_the_worst_score(tmp_path):
    logs = [write_json(tmp_path / "old.json", inspect_log(["C"] * 40))]
    logs.append(write_json(tmp_path / "new.json", with_judge(["C"] * 40)))
    with pytest.raises(PacboundError, match="'old' has no judge"):
        pacbound.certify(logs, score="judge", baseline="old")


@pytest.mark.parametrize("tool", ["inspect", "promptfoo"])
def test_an_outage_of_the_baseline_does_not_pass_a_worse_model(tmp_path, tool):
    def log(name, values):
        if tool == "inspect":
            return write_json(tmp_path / f"{name}.json", inspect_log(values))
        reasons = {True: 0, False: 1, None: 2}
        results = [promptfoo_result(i, 0, "p", bool(v)) | {"failureReason": reasons[v]} for i, v in enumerate(values)]
        return write_lines(tmp_path / f"{name}.jsonl", results)

    new = log("new", [i % 5 > 0 for i in range(200)])
    assert pacbound.certify([log("old", [True] * 100 + [False] * 100), new], baseline="old").decision == "pass"
    result = pacbound.certify([log("old", [True] * 100 + [None] * 100), new], baseline="old")
    assert (result.decision, means(result)["old"]) == ("undecided", 0.5)
    assert result.models[1].shortfall.at_most == pytest.approx(beta.ppf(0.95, 21, 80), abs=1e-5)


def test_the_tasks_of_one_call_are_one_run_in_a_shared_folder(tmp_path):
    for day, right in [(1, 10), (2, 30)]:
        for task in ("art", "law"):
            harness_file(tmp_path / "harness", task, right, date=f"2025-01-0{day}T03-04-05")
            document = inspect_log([i < right for i in range(40)], task=task)
            document["eval"]["run_id"] = f"call {day}"
            write_json(tmp_path / "inspect" / f"{day}-{task}.json", document)
    assert means(pacbound.certify(tmp_path / "harness")) == {"2025-01-01T03-04-05": 0.25, "2025-01-02T03-04-05": 0.75}
    assert means(pacbound.certify(tmp_path / "inspect")) == {"1-art": 0.25, "2-art": 0.75}
    assert pacbound.certify(tmp_path / "inspect", baseline="1-law").decision == "pass"
