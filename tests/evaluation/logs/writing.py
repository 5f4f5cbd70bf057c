"""Small logs in the forms that the tools write."""

import json
from pathlib import Path

CASES = Path(__file__).parent.parent / "cases"
# Cut down from logs that lm-evaluation-harness 0.4.13, Inspect 0.3.299 and promptfoo 0.121.20 wrote with mock models.
REAL = Path(__file__).parent / "cases"


def means(result):
    return {each.name: each.score.mean for each in result.models}


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(each) + "\n" for each in records))
    return path


def write_json(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, indent=2))
    return path


def harness(task, right, count=40, filter_name="none", metric="acc", **others):
    return [
        {"doc_id": i, "doc": {"question": f"{task} {i}", "subject": "ab"[i % 2]}, "filter": filter_name}
        | {"metrics": [metric, *others], "doc_hash": f"{task}{i}", metric: float(i < right), **others}
        for i in range(count)
    ]


def harness_file(folder, task, right, date="2025-01-02T03-04-05.678", **arguments):
    return write_lines(folder / f"samples_{task}_{date}.jsonl", harness(task, right, **arguments))


def inspect_log(values, model="org/small", task="quiz", **top):
    samples = [
        {"id": i, "epoch": 1, "scores": None if value is None else {"grade": {"value": value}}}
        for i, value in enumerate(values)
    ]
    spec = {"task": task, "model": model, "dataset": {"sample_ids": list(range(len(values)))}}
    return {"version": 2, "status": "success", "eval": spec, "samples": samples} | top


def promptfoo_result(test, column, provider, success, question=None, prompt="{{q}}"):
    record = {"promptIdx": column, "testIdx": test, "provider": {"id": provider, "label": ""}, "success": success}
    return record | {"prompt": {"label": prompt}, "vars": {"q": test if question is None else question}, "score": 0.5}


def with_judge(values):
    document = inspect_log(["C"] * len(values))
    for sample, value in zip(document["samples"], values, strict=True):
        sample["scores"]["judge"] = {"value": value}
    return document
