"""The logs of lm-evaluation-harness."""

import json

import pytest
from evaluation.logs.writing import CASES, REAL, harness, harness_file, means, write_json, write_lines
from scipy.stats import beta

import pacbound
from pacbound import PacboundError


def test_every_metric_of_the_harness_is_shown_and_a_list_is_a_group():
    prompt, instruction = pacbound.certify(CASES / "lm-eval-lists.jsonl").models
    assert (prompt.name, prompt.errors, prompt.certificate.units) == ("prompt_level_strict_acc", 2, 4)
    assert (instruction.score.mean, instruction.certificate.units) == ((1 + 1 / 2 + 0 + 1) / 4, 4)


@pytest.mark.parametrize("arguments", [{}, {"score": "exact_match", "item": "doc_id"}])
def test_filters_are_apart_and_paid_for(arguments):
    result = pacbound.certify(CASES / "two-filters.jsonl", **arguments)
    assert sorted(means(result).values()) == [0.3, 0.8]
    assert result.models[0].certificate.eps == pytest.approx(beta.ppf(1 - 0.05 / 2, 36, 15), rel=1e-5)


def test_where_keeps_one_filter():
    assert means(pacbound.certify(CASES / "two-filters.jsonl", where="filter=strict-match")) == {"exact_match": 0.3}


def test_an_early_harness_names_neither_filters_nor_metrics(tmp_path):
    lines = [
        {"doc_id": i, "doc": {"q": i}, "resps": [], "filtered_resps": [], "acc": float(i < right)}
        for right in (2, 6)
        for i in range(10)
    ]
    assert list(means(pacbound.certify(write_lines(tmp_path / "a.jsonl", lines))).values()) == [0.2, 0.6]


def test_a_metric_that_is_no_bounded_score_is_left_out_by_name(tmp_path):
    log = harness_file(tmp_path, "a", 10, bleu=["reference", "answer"], perplexity=-3.5, wer=0.2)
    result = pacbound.certify(log)
    assert (list(means(result)), len(result.notes)) == (["acc"], 3)
    assert means(pacbound.certify(log, loss="wer")) == {"wer": 0.2}
    with pytest.raises(PacboundError, match=r"perplexity cannot be certified: it has -3\.5"):
        pacbound.certify(log, score="perplexity")
    with pytest.raises(PacboundError, match="did you mean 'acc'"):
        pacbound.certify(log, score="ac")


def test_a_real_run_has_the_means_that_the_harness_reports():
    """The last of its 12 documents copies the first, which the harness counts twice."""
    (summary,) = (REAL / "harness").glob("results_*")
    reported = json.loads(summary.read_text())["results"]
    expected = {f"exact_match/{name}": reported["gen"][f"exact_match,{name}"] for name in ("first", "digits")}
    expected |= {"acc": reported["mc"]["acc,none"], "npb": reported["own"]["npb,none"], "overlap": 2.5 / 12}
    assert means(pacbound.certify(REAL / "harness", independent=True)) == pytest.approx(expected, abs=1e-5)


def test_the_summary_says_what_a_metric_means():
    notes = pacbound.certify(REAL / "harness").notes
    assert "left out stereotyped: its tool says that less is better; give loss='stereotyped'" in notes
    assert "overlap is a mean over items here, where its tool reports another aggregate" in notes
    with pytest.raises(PacboundError, match="less is better"):
        pacbound.certify(REAL / "harness", score="stereotyped")
    for arguments in {"loss": "stereotyped"}, {"score": "stereotyped", "as_given": True}:
        result = pacbound.certify(REAL / "harness", independent=True, **arguments)
        assert result.models[0].score.mean == pytest.approx(4 / 12, abs=1e-5)


def test_a_damaged_summary_is_refused(tmp_path):
    (tmp_path / "results_2025-01-02T03-04-05.678.json").write_text('{"results": {')
    with pytest.raises(PacboundError, match="says what the metrics mean"):
        pacbound.certify(harness_file(tmp_path, "a", 10))


@pytest.mark.parametrize("pair", [[1, 0], [True, False]])
def test_a_label_with_its_prediction_is_no_pair_of_results(tmp_path, pair):
    log = harness_file(tmp_path, "a", 10, f1=pair)
    assert means(pacbound.certify(log, at_least=0.1)) == {"acc": 0.25}
    with pytest.raises(PacboundError, match="its values are pairs"):
        pacbound.certify(log, score="f1")


def test_a_text_is_a_number_only_where_the_harness_averaged_it(tmp_path):
    listed = [{"metric": name, "aggregation": "mean"} for name in ("ok", "part")]
    write_json(tmp_path / "results_2025-01-02T03-04-05.678.json", {"configs": {"a": {"metric_list": listed}}})
    log = harness_file(tmp_path, "a", 10, ok="True", part="0.5", answer="1")
    assert means(pacbound.certify(log)) == {"acc": 0.25, "ok": 1, "part": 0.5}


def test_a_run_that_only_predicted_has_no_score(tmp_path):
    log = write_lines(tmp_path / "a.jsonl", [each | {"bypass": None} for each in harness("a", 0, metric="bypass")])
    with pytest.raises(PacboundError, match="no score that can be certified"):
        pacbound.certify(log)


def test_an_early_harness_writes_one_array(tmp_path):
    documents = [{"doc_id": i, "doc": {"q": i}, "resps": [], "filtered_resps": [], "acc": i < 3} for i in range(10)]
    assert means(pacbound.certify(write_json(tmp_path / "model_task.jsonl", documents))) == {"acc": 0.3}


def test_two_booleans_under_an_accuracy_are_two_results(tmp_path):
    assert means(pacbound.certify(harness_file(tmp_path, "a", 10, step_acc=[True, False])))["step_acc"] == 0.5


def test_a_line_with_no_filter_and_no_score_is_not_dropped(tmp_path):
    records = harness("a", 30, count=30) + [{"doc_id": i, "error": "timeout"} for i in range(30, 40)]
    assert means(pacbound.certify(write_lines(tmp_path / "log.jsonl", records))) == {"acc": 0.75}
