"""promptfoo's logs."""

import pytest
from evaluation.logs.writing import REAL, means, promptfoo_result, write_json, write_lines

import pacbound


@pytest.mark.parametrize("as_lines", [False, True])
def test_promptfoo_providers_and_prompts_are_models(tmp_path, as_lines):
    columns = [("old", "short", 2), ("new", "short", 8), ("new", "long", 5)]
    results = [
        promptfoo_result(test, column, provider, test < right, prompt=prompt)
        for test in range(10)
        for column, (provider, prompt, right) in enumerate(columns)
    ]
    document = {"evalId": "e", "results": {"version": 3, "results": results}}
    log = write_lines(tmp_path / "out.jsonl", results) if as_lines else write_json(tmp_path / "out.json", document)
    assert means(pacbound.certify(log)) == {"old": 0.2, "new short": 0.8, "new long": 0.5}
    assert set(means(pacbound.certify(log, score="score")).values()) == {0.5}


def test_promptfoo_repeats_have_new_numbers_but_are_one_item(tmp_path):
    results = [promptfoo_result(test, 0, "only", True, question=test // 5) for test in range(50)]
    assert pacbound.certify(write_lines(tmp_path / "out.jsonl", results)).models[0].certificate.units == 10


def test_promptfoos_own_variables_do_not_part_the_repeats_of_a_test(tmp_path):
    records = [
        {"testIdx": n, "promptIdx": 0, "provider": "p", "success": True, "vars": {"q": n // 3, "__repeatIndex": n % 3}}
        for n in range(30)
    ]
    assert pacbound.certify(write_lines(tmp_path / "out.jsonl", records)).groups == 10


@pytest.mark.parametrize(
    ("score", "expected", "items"),
    [(None, [14 / 20, 8 / 20], 10), ("first", [12 / 12, 6 / 12], 6), ("second", [4 / 10, 4 / 10], 5)],
)
def test_a_real_run_has_promptfoos_counts_with_its_failures_added(score, expected, items):
    """Each test ran twice. The second provider errs, throws or gives nothing on three tests of the metric `first`."""
    result = pacbound.certify(REAL / "promptfoo.jsonl", score=score)
    assert (list(means(result).values()), result.groups) == (expected, items)


def write_tests(path, tests, **fields):
    results = [promptfoo_result(i, 0, "p", True) | {"vars": {}, "testCase": test} for i, test in enumerate(tests)]
    return write_lines(path, [each | fields for each in results])


@pytest.mark.parametrize("metric", ["tone", "{{kind}}", None])
def test_a_named_score_that_a_failure_left_out_counts_as_the_worst(tmp_path, metric):
    """A call with no output is no error to promptfoo, and a script may name a score only when it passes."""
    results = [promptfoo_result(i, 0, "p", i < 6) | {"namedScores": {"tone": 1} if i < 6 else {}} for i in range(10)]
    for each in results:
        each["testCase"] = {"assert": [{"metric": "tone" if each["success"] and metric else metric}]}
    assert means(pacbound.certify(write_lines(tmp_path / "out.jsonl", results), score="tone")) == {"p": 0.6}


@pytest.mark.parametrize("key", ["description", "providerOutput"])
def test_the_repeats_of_a_test_with_no_variables_are_one_item(tmp_path, key):
    tests = [{key: str(i // 4), "assert": [{"type": "contains", "value": i // 2 % 2}]} for i in range(20)]
    assert pacbound.certify(write_tests(tmp_path / "out.jsonl", tests)).groups == 10


@pytest.mark.parametrize(
    ("name", "prompt", "units"),
    [
        ("talk {}", "{{q}}", 4),
        ("__scenario_{}__", "{{q}}", 12),
        ("__scenario_{}__", "{{_conversation}} {{q}}", 4),
        (None, "{{_conversation}} {{q}}", 1),
    ],
)
def test_the_turns_of_a_conversation_are_a_group(tmp_path, name, prompt, units):
    tests = [{"vars": {"q": i}, "metadata": name and {"conversationId": name.format(i // 3)}} for i in range(12)]
    result = pacbound.certify(write_tests(tmp_path / "out.jsonl", tests, prompt={"label": prompt}))
    assert result.models[0].score.limit == pytest.approx(0.05 ** (1 / units), abs=1e-5)


def test_a_provider_that_is_listed_twice_is_two_models(tmp_path):
    results = [promptfoo_result(test, column, "p", test < 3 + column) for test in range(10) for column in (0, 1)]
    assert means(pacbound.certify(write_lines(tmp_path / "out.jsonl", results))) == {"p #1": 0.3, "p #2": 0.4}


def test_tests_that_never_finished_are_not_dropped(tmp_path):
    log = write_lines(tmp_path / "out.jsonl", [promptfoo_result(i, 0, "p", True) for i in range(10) if i not in (6, 8)])
    with pytest.raises(pacbound.PacboundError, match="lacks 2 of its samples"):
        pacbound.certify(log)
    assert means(pacbound.certify(log, missing_as_worst=True)) == {"p": 0.8}


def test_a_run_with_fewer_tests_than_its_configuration_is_unfinished(tmp_path):
    results = [promptfoo_result(i, 0, "p", True) for i in range(6)]
    document = {"evalId": "e", "results": {"results": results}, "config": {"tests": [{}] * 10}}
    log = write_json(tmp_path / "out.json", document)
    with pytest.raises(pacbound.PacboundError, match=r"lacks 4 of its samples.*as_given"):
        pacbound.certify(log)
    assert means(pacbound.certify(log, missing_as_worst=True)) == {"p": 0.6}
    assert means(pacbound.certify(log, as_given=True)) == {"p": 1}
