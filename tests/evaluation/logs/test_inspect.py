"""Inspect's logs."""

import json
import zipfile

import pytest
from evaluation.logs.writing import CASES, REAL, inspect_log, means, write_json
from scipy.stats import beta

import pacbound
from pacbound import PacboundError


def test_inspect_epochs_are_repeats_in_an_archive():
    result = pacbound.certify(CASES / "inspect.eval")
    assert (means(result), result.rows, result.groups) == ({"mockllm/model": 0.5625}, 8, 4)
    assert (result.models[0].certificate.unit, result.models[0].certificate.unit_column) == ("item", "id")


def test_inspect_grades_have_the_values_that_inspect_gives_them(tmp_path):
    log = write_json(tmp_path / "log.json", inspect_log(["C", "P", "I", "N", "Yes", "false", True, "0.5"]))
    assert means(pacbound.certify(log)) == {"org/small": 0.5}


def test_each_key_of_an_inspect_score_is_a_metric_and_is_paid_for(tmp_path):
    result = pacbound.certify(
        write_json(tmp_path / "log.json", inspect_log([{"a": "C", "b": i % 2} for i in range(8)]))
    )
    assert (means(result), result.tried) == ({"org/small/grade.a": 1, "org/small/grade.b": 0.5}, 2)
    assert result.comparisons == ()


@pytest.mark.parametrize("failure", [None, float("nan")])
def test_a_sample_that_errored_counts_as_the_worst(tmp_path, failure):
    result = pacbound.certify(write_json(tmp_path / "log.json", inspect_log(["C"] * 7 + [failure] * 3)))
    assert (result.rows, result.models[0].errors) == (10, 3)
    assert "3 sample(s) of org/small have no grade, and count as the worst" in result.notes


def test_samples_that_were_never_run_are_not_dropped(tmp_path):
    document = inspect_log(["C"] * 10, status="cancelled")
    log = write_json(tmp_path / "log.json", document | {"samples": document["samples"][:6]})
    with pytest.raises(PacboundError, match=r"lacks 4 of its samples.*missing_as_worst"):
        pacbound.certify(log)
    assert pacbound.certify(log, missing_as_worst=True).models[0].errors == 4


def test_a_task_whose_samples_all_errored_is_not_dropped(tmp_path):
    write_json(tmp_path / "a.json", inspect_log(["C"] * 30, task="a"))
    write_json(tmp_path / "b.json", inspect_log([None] * 10, task="b"))
    for asked in (None, "grade"):
        (model,) = pacbound.certify(tmp_path, score=asked).models
        assert model.score.limit == pytest.approx(beta.ppf(0.05, 30, 11), abs=1e-5)


def test_an_unscored_sample_adds_no_metric_to_a_scorer_with_keys(tmp_path):
    log = write_json(tmp_path / "log.json", inspect_log([{"a": 1}] * 3 + [float("nan")]))
    assert means(pacbound.certify(log)) == {"org/small": 0.75}


def test_a_real_log_with_errors_has_inspects_mean_less_the_errors():
    """Inspect reports 9 of 12, leaving out the two errors. Each was one of the two epochs of a correct item."""
    result = pacbound.certify(REAL / "inspect-errored.json")
    assert means(result) == pytest.approx({"mockllm/model/includes": 8 / 12, "mockllm/model/match": 8 / 12}, abs=1e-5)
    assert (result.rows, result.groups) == (24, 12)


def test_a_real_run_that_stopped_keeps_its_clusters():
    """Seven samples were right and the eighth errored, in passages of three. Of the last four, one was cancelled."""
    result = pacbound.certify(REAL / "inspect-stopped.json", missing_as_worst=True, score="two.a")
    assert result.groups == 3 + 3
    assert result.models[0].score.mean == pytest.approx((1 + 1 + 1 / 3) / 6, abs=1e-5)


def write_archive(path, document, summary_keys):
    header = {key: value for key, value in document.items() if key != "samples"}
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("header.json", json.dumps(header))
        summaries = [{key: sample[key] for key in summary_keys} for sample in document["samples"]]
        archive.writestr("summaries.json", json.dumps(summaries))
        for sample in document["samples"]:
            archive.writestr(f"samples/{sample['id']}_epoch_1.json", json.dumps(sample))
    return path


def test_a_sample_that_was_marked_as_invalid_counts_as_the_worst(tmp_path):
    document = inspect_log(["C"] * 10, invalidated=True)
    document["samples"][0]["invalidation"] = {"reason": "it read the answers"}
    for log in (
        write_json(tmp_path / "a.json", document),
        write_archive(tmp_path / "a.eval", document, ["id", "scores"]),
    ):
        assert means(pacbound.certify(log)) == {"org/small": 0.9}


def test_clusters_are_found_though_the_summaries_have_no_metadata(tmp_path):
    stderr = {"name": "stderr", "params": {"cluster": "passage"}}
    document = inspect_log(["C"] * 12, results={"scores": [{"metrics": {"stderr": stderr}}]})
    for sample in document["samples"]:
        sample["metadata"] = {"passage": sample["id"] // 3}
    assert pacbound.certify(write_archive(tmp_path / "log.eval", document, ["id", "scores"])).groups == 4


def test_a_run_that_logged_no_samples_is_not_called_unfinished(tmp_path):
    document = inspect_log(["C"] * 5, samples=[], results={"total_samples": 5})
    with pytest.raises(PacboundError, match="with no samples"):
        pacbound.certify(write_json(tmp_path / "log.json", document), missing_as_worst=True)


@pytest.mark.parametrize(
    ("top", "count", "limit"),
    [({"results": {"total_samples": 10}}, 50, None), *(({"status": "error"}, 50, n) for n in (10, [5, 15]))],
)
def test_samples_that_a_log_only_counts_are_not_dropped(tmp_path, top, count, limit):
    document = inspect_log(["C"] * 6, **top)
    document["eval"] |= {"dataset": {"samples": count}, "config": {"limit": limit}}
    result = pacbound.certify(write_json(tmp_path / "log.json", document), missing_as_worst=True)
    assert means(result) == {"org/small": 0.6}


def test_where_drops_no_sample_for_having_errored(tmp_path):
    document = inspect_log(["C"] * 10)
    for sample in document["samples"]:
        sample |= {"output": {"stop": "end"}} if sample["id"] < 7 else {"error": {"message": "timeout"}}
    result = pacbound.certify(write_json(tmp_path / "log.json", document), where="output.stop=end")
    assert means(result) == {"org/small": 0.7}
