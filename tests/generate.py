"""Rewrites everything that is generated: the manual's marked parts, example outputs, roff and completions.

    python tests/generate.py [PAGE ...]

The roff needs lowdown. Each page records a digest of its source, so the tests can find a stale one without it.
"""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
import textwrap
from datetime import date
from pathlib import Path

from pacbound import bound
from pacbound.bounds.question import ERROR, EXCESS, GAP, TWO_SIDED, Setting
from pacbound.bounds.theorem import GROWTH, Assumption
from pacbound.bounds.theorems import THEOREMS
from pacbound.classes.algorithms import Algorithm
from pacbound.classes.family import SAUER
from pacbound.cli import completions
from pacbound.cli.app import commands
from pacbound.cli.flags import OUTPUT, PLOTS, by_heading
from pacbound.cli.table_flags import READING
from pacbound.report import catalogues
from pacbound.spelling import spelled_by

ROOT = Path(__file__).resolve().parent.parent
PAGES = sorted((ROOT / "man").glob("*.md"))
SCRIPTS = {"bash": "pacbound.bash", "zsh": "_pacbound", "fish": "pacbound.fish"}
MEANINGS = {
    ERROR: "every rule that makes no training mistake, or at most the number allowed, has true error at most eps",
    EXCESS: "a rule with the fewest training mistakes has true error within eps of the best in the class",
    GAP: "every rule's true error is at most eps above its training error",
    TWO_SIDED: "every rule's true and training errors are within eps of each other",
}


def prose(text, indent=""):
    parts = re.split(r"(`[^`]*`)", text)
    escaped = "".join(part if i % 2 else re.sub(r"([*_<\[])", r"\\\1", part) for i, part in enumerate(parts))
    # No line may start with what Markdown would take for a list or a quotation.
    glued = re.sub(r" ([-+>]|\d+[.)])", "\0\\1", escaped)
    lines = textwrap.fill(
        glued, 116, initial_indent=indent, subsequent_indent=" " * len(indent), break_on_hyphens=False
    )
    return lines.replace("\0", " ")


def usage(command):
    arguments = "".join(f" [{flag.value}]" for flag in command.flags if not flag.spellings)
    return [
        "## NAME",
        f"pacbound-{command.name} - {command.summary}",
        "## SYNOPSIS",
        f"`pacbound {command.name} [OPTIONS]{arguments}`",
        "## DESCRIPTION",
        prose(command.description),
    ]


def flag_list(flags):
    return "\n".join(prose(f"`{flag.usage}`: {flag.help}", "- ") for flag in flags)


def options(command):
    yield "## OPTIONS"
    for heading, flags in by_heading(command.flags).items():
        if heading:
            yield f"### {heading}"
        if heading == READING[0].heading:
            yield "These flags are in [pacbound-tables(5)](pacbound-tables.md)."
        elif heading == OUTPUT[0].heading and set(flags) <= {*OUTPUT, *PLOTS}:
            yield ", ".join(f"`{flag.names[0]}`" for flag in flags) + ": see [pacbound(1)](pacbound.md)."
        elif flags:
            yield flag_list(flags)


def theorem_group(entry):
    theorem = THEOREMS[entry["name"]]
    if theorem.lower:
        return f"Lower bounds on the {theorem.guarantee}"
    if Setting.PLAIN not in theorem.settings:
        return "Other settings"
    if Assumption.PERFECT_RULE in theorem.assumes:
        return "One learner, if some rule has true error 0"
    return f"The {theorem.guarantee} guarantee"


def theorems(_):
    """A statement, conditions and a source for each; and the proof of an upper bound that no source has."""
    groups = {}
    with spelled_by(lambda name, _: f"`--{name.replace('_', '-')}`"):
        entries = catalogues.theorems()
    for entry in entries:
        groups.setdefault(theorem_group(entry), []).append(entry)
    for heading, entries in groups.items():
        yield f"### {heading}"
        for entry in entries:
            theorem = THEOREMS[entry["name"]]
            needs = (
                entry["conditions"]
                .replace(", no training errors, a rule with true error 0", "")
                .removesuffix(", a rule with true error 0")
                .removeprefix(GROWTH.text)
                .strip(", ")
            )
            source = re.sub(r"([A-Z][\w-]+)(, [A-Z]\w+)+ and [A-Z]\w+ (?=\d)", r"\1 et al. ", theorem.source)
            facts = [
                f"Covers {theorem.covers}." if theorem.covers else "",
                f"Needs {needs}." if needs else "",
                "" if theorem.source == "derived here" else f"{source[0].upper()}{source[1:]}.",
            ]
            yield prose(f"`{theorem.name}`: `{entry['statement']}`. {' '.join(filter(None, facts))}", "- ")
            if theorem.source.startswith("derived here") and not theorem.lower:
                yield from (
                    prose(paragraph, "  ") for paragraph in theorem.argument if not paragraph.startswith("Remark.")
                )


def classes(_):
    for entry in catalogues.classes():
        family = catalogues.LISTED_FAMILIES[entry["name"]]
        clean, noisy = family.efficiency.time, family.noisy_efficiency.time
        facts = [
            f"`{family.name}`: {entry['rule']}.",
            f"Size {entry['size']}." if family.counting else "",
            f"Dimension {entry['vcdim']}.",
            f"Growth {entry['growth']}." if family.growth.text != SAUER.text else "",
            f"ERM {clean}." if clean == noisy else f"Fitting {clean}. ERM {noisy}.",
        ]
        yield prose(" ".join(filter(None, facts)), "- ")


def brackets(_):
    settings = {"no noise": {}, "`--best-error 0.05`": {"best_error": "0.05"}, "`--agnostic`": {"agnostic": True}}
    rows = [["class", *settings], ["---"] * 4]
    for name, d in (
        ("threshold", None),
        ("stump", 10),
        ("lookup-table", 6),
        ("and-literals", 20),
        ("parity", 50),
        ("halfspace", 10),
    ):
        found = [bound(name, d=d, eps="0.1", delta="0.05", **each).bracket for each in settings.values()]
        rows.append([f"`{name} -d {d}`" if d else f"`{name}`", *(f"{each.needed}..{each.enough}" for each in found)])
    yield "\n".join(f"| {' | '.join(row)} |" for row in rows)


PARTS = {
    "brackets": brackets,
    "usage": usage,
    "options": options,
    "reading": lambda _: [flag_list(READING)],
    "output": lambda _: [flag_list([*OUTPUT, *PLOTS])],
    "theorems": theorems,
    "classes": classes,
    "learners": lambda _: ["\n".join(prose(f"`{each}`, {each.noun}. {each.definition}", "- ") for each in Algorithm)],
    "commands": lambda _: [
        "\n".join(f"- [{each.name}](pacbound-{each.name}.md): {each.summary}" for each in commands())
    ],
    "guarantees": lambda _: ["\n".join(prose(f"`{name}`: {meaning}.", "- ") for name, meaning in MEANINGS.items())],
}


def with_parts(path):
    command = next((each for each in commands() if path.stem == f"pacbound-{each.name}"), None)

    def part(found):
        return "\n\n".join([f"<!-- {found[1]} -->", *PARTS[found[1]](command), "<!-- end -->"])

    return re.sub(r"(?s)<!-- (\w+) -->.*?<!-- end -->", part, path.read_text())


def run_example(line, folder):
    environment = {name: value for name, value in os.environ.items() if name != "COLUMNS"}
    environment |= {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "PYTHONUNBUFFERED": "1"}
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(["bash", "-c", line], cwd=folder, env=environment, text=True, **streams)


def with_outputs(text):
    """The examples of one page run in order, in a folder of their own."""
    with tempfile.TemporaryDirectory() as folder:

        def block(found):
            lines = re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)", found[1])
            return "```console\n" + "".join(f"$ {line}\n{run_example(line, folder).stdout}" for line in lines) + "```"

        return re.sub(r"(?s)```console\n(.*?)```", block, text)


def roff_path(page):
    section = re.match(r"# \S+\((\d)\)", page.read_text())[1]
    return page.parent / f"man{section}" / f"{page.stem}.{section}"


def stamp(page):
    return f'.\\" Made from {page.name}, digest {hashlib.sha256(page.read_bytes()).hexdigest()[:16]}\n'


def linted(text):
    """lowdown's roff, as mandoc wants it, and with hyphens that can be pasted into a shell."""
    text = re.sub(r"(?m)^(\.S[HS])\n(.*)\n(\.[LP]P\n)?", r"\1 \2\n", text.replace(r"\fC", r"\fB"))
    text = re.sub(r"(?m)^\.if [nt] \\\n\.sp .*\n", "", text)
    lines, is_filled = [], True
    for line in text.splitlines():
        is_filled = line in (".fi", ".EE", ".TE") or (is_filled and line not in (".nf", ".EX", ".TS"))
        if line.startswith("."):
            lines.append(line)
            continue
        line = re.sub(r"(?<!\\)-", r"\\-", line)
        parts = textwrap.wrap(line, 76, break_long_words=False, break_on_hyphens=False) if is_filled else [line]
        lines += [re.sub(r"^[.']", r"\\&\g<0>", part) for part in parts]
    return "\n".join(lines) + "\n"


def roff(page):
    body = re.sub(r"(?m)^<!--.*-->\n", "", page.read_text().partition("\n")[2])
    body = re.sub(r"\[([^\]]*)\]\(\S*\.md\)", r"**\1**", re.sub(r"(?m)^#(#+ )", r"\1", body))
    facts = {
        "title": page.stem.upper(),
        "section": roff_path(page).suffix[1:],
        "date": date.today(),
        "source": "pacbound",
    }
    arguments = [f"-M{name}={value}" for name, value in facts.items()]
    switches = ["-stman", "--out-no-smarty", "--parse-no-super", "--parse-no-metadata", "--parse-no-autolink"]
    made = subprocess.run(["lowdown", *switches, *arguments], input=body, text=True, capture_output=True, check=True)
    return "'\\\" t\n" + stamp(page) + linted(made.stdout)


def main():
    by_name = {page.stem.removeprefix("pacbound-"): page for page in PAGES}
    wanted = [by_name[Path(name).stem.removeprefix("pacbound-")] for name in sys.argv[1:]]
    pages = wanted or PAGES
    for path in pages if wanted else [ROOT / "README.md", *pages]:
        path.write_text(with_outputs(with_parts(path)))
    for page in pages:
        target = roff_path(page)
        if not target.exists() or stamp(page) not in target.read_text():
            target.parent.mkdir(exist_ok=True)
            target.write_text(roff(page))
    if wanted:
        return
    for shell, name in SCRIPTS.items():
        (ROOT / "completions" / name).write_text(completions.script(shell))


if __name__ == "__main__":
    main()
