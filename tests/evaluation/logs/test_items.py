"""Which samples of logs are one item, and which items depend on each other."""

import pytest
from evaluation.logs.writing import harness, inspect_log, write_json, write_lines
from scipy.stats import beta

import pacbound
from pacbound import PacboundError


def test_tasks_that_were_joined_by_cat_are_different_items(tmp_path):
    result = pacbound.certify(write_lines(tmp_path / "all.jsonl", harness("a", 10) + harness("b", 30)), item="doc_id")
    assert (result.rows, result.groups, result.models[0].errors) == (80, None, 40)


def test_a_question_that_two_tasks_ask_is_one_item(tmp_path):
    files = [write_lines(tmp_path / f"{name}.jsonl", harness("sums", 30)) for name in ("sums", "sums_cot")]
    named = [each.rename(tmp_path / f"samples_{each.stem}_2025-01-02T03-04-05.jsonl") for each in files]
    (model,) = pacbound.certify(named).models
    assert (model.certificate.rows, model.certificate.units, len(model.slices)) == (80, 40, 2)
    assert model.score.limit == pytest.approx(beta.ppf(0.05, 30, 11), abs=1e-5)


@pytest.mark.parametrize(("wording", "items"), [("{i}", 40), ("{task} {i}", 80), ("{task}: see the image", 80)])
def test_inspect_tasks_share_an_item_just_where_they_ask_the_same(tmp_path, wording, items):
    for task in ("plain", "cot"):
        document = inspect_log(["C"] * 40, task=task)
        for i, sample in enumerate(document["samples"]):
            sample["input"] = [{"id": f"{task}{i}", "role": "user", "content": wording.format(task=task, i=i)}]
        write_json(tmp_path / f"{task}.json", document)
    assert pacbound.certify(tmp_path).models[0].score.limit == pytest.approx(0.05 ** (1 / items), abs=1e-5)


def test_a_task_that_renumbers_a_part_of_another_adds_no_items(tmp_path):
    whole = harness("main", 40)
    write_lines(tmp_path / "main.jsonl", whole)
    write_lines(tmp_path / "hard.jsonl", [each | {"doc_id": i} for i, each in enumerate(whole[25:])])
    assert pacbound.certify(tmp_path).models[0].score.limit == pytest.approx(0.05 ** (1 / 40), abs=1e-5)


def asking(questions, right=lambda question: True, epochs=1, **top):
    """An Inspect log that numbers these questions in their order."""
    samples = [
        {"id": i, "epoch": epoch, "input": f"question {question}", "metadata": {}}
        | {"scores": {"grade": {"value": right(question)}}}
        for i, question in enumerate(questions)
        for epoch in range(1, epochs + 1)
    ]
    return inspect_log(questions, samples=samples, **top)


def units(path, document, **arguments):
    return pacbound.certify(write_json(path / "log.json", document), **arguments).models[0].certificate.units


def test_the_copies_of_a_question_are_its_repeats(tmp_path):
    harness_log = write_lines(
        tmp_path / "a.jsonl", [each | {"doc_id": i} for i, each in enumerate(harness("a", 10, 10) * 3)]
    )
    for log in harness_log, write_json(tmp_path / "b.json", asking([*range(10)] * 3)):
        result = pacbound.certify(log)
        assert result.models[0].score.limit == pytest.approx(0.05 ** (1 / 10), abs=1e-5)
        assert result.notes[0].startswith("20 item(s) copy another of their task")
        assert pacbound.certify(log, independent=True).models[0].certificate.units == 30


@pytest.mark.parametrize(
    "difference",
    [
        lambda i: {"choices": [i]},
        lambda i: {"metadata": {"n": i}},
        lambda i: {"files": ["data.csv"]},
        lambda i: {"input": [{"content": [{"type": "text", "text": f"{i % 2} (Image)"}]}]},
        lambda i: {"input": f"{i % 2}...\n(content truncated)"},
    ],
)
def test_samples_that_are_worded_alike_may_ask_different_things(tmp_path, difference):
    document = asking([0, 1] * 6)
    document["samples"] = [each | difference(each["id"]) for each in document["samples"]]
    assert units(tmp_path, document) == 12


def test_a_question_may_lie_outside_the_log(tmp_path):
    in_sandbox = asking([0, 1] * 6)
    in_sandbox["eval"]["sandbox"] = {"type": "docker"}
    assert units(tmp_path, in_sandbox) == units(tmp_path, asking(["the same"] * 12)) == 12


def shuffled_runs(path, old, new):
    return [write_json(path / "old.json", old), write_json(path / "new.json", new)]


def test_runs_that_shuffled_their_questions_are_paired_by_question(tmp_path):
    old, new = (
        asking(range(20), lambda question: question < 8),
        asking(range(19, -1, -1), lambda question: question < 14),
    )
    (comparison,) = pacbound.certify(shuffled_runs(tmp_path, old, new)).comparisons
    assert sorted([comparison.only_first_wrong, comparison.only_second_wrong]) == [0, 6]


def test_pairing_parts_no_epochs_though_a_solver_writes_to_the_metadata(tmp_path):
    runs = asking([*range(10), 0], epochs=2), asking([0, *range(9, -1, -1)], epochs=2)
    for sample in (*runs[0]["samples"], *runs[1]["samples"]):
        sample["metadata"] = {"turns": sample["epoch"]}
    result = pacbound.certify(shuffled_runs(tmp_path, *runs))
    assert (result.rows, result.groups) == (22, 10)


def test_shuffled_runs_that_cannot_be_paired_are_refused(tmp_path):
    with pytest.raises(PacboundError, match="has no result for 2 item"):
        pacbound.certify(shuffled_runs(tmp_path, asking(range(10)), asking(range(2, 12))))
    stopped = asking(range(9, -1, -1), status="cancelled")
    del stopped["samples"][6:]
    with pytest.raises(PacboundError, match="cannot be paired"):
        pacbound.certify(shuffled_runs(tmp_path, asking(range(10)), stopped), missing_as_worst=True)


def clustered(questions, **keys):
    document = asking(questions)
    document["eval"]["metrics"] = [{"name": "inspect_ai/stderr", "options": {"cluster": key}} for key in keys]
    for sample in document["samples"]:
        sample["metadata"] = {key: value(sample["id"]) for key, value in keys.items()}
    return document


def test_the_clusters_that_a_log_names_are_groups(tmp_path):
    document = clustered(range(24), passage=lambda i: i // 3)
    result = pacbound.certify(write_json(tmp_path / "log.json", document))
    assert result.models[0].score.limit == pytest.approx(0.05 ** (1 / 8), abs=1e-5)
    assert units(tmp_path, document, independent=True) == 24
    assert units(tmp_path, document, group="input") == 24


def test_clusters_that_share_an_item_are_one(tmp_path):
    assert units(tmp_path, clustered(range(24), passage=lambda i: i // 3, author=lambda i: i // 2)) == 4
    write_json(tmp_path / "two" / "a.json", clustered(range(12), passage=lambda i: i // 3))
    other = clustered(range(12), author=lambda i: i // 2)
    other["eval"]["task"] = "other"
    write_json(tmp_path / "two" / "b.json", other)
    assert pacbound.certify(tmp_path / "two").groups == 2
