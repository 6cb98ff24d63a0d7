"""A language of three topics, in which `bank` belongs to two and `mill` to one."""

import csv

import numpy as np
import pytest

import w2v_cli

TOPICS = {
    "water": "river shore stream boat fish mud reed flood",
    "money": "loan cash debt credit coin fee vault teller",
    "music": "song drum flute choir tune chord harp dance",
}


@pytest.fixture(scope="module")
def model():
    words = " ".join(TOPICS.values()).split()
    vectors = np.eye(3, 30).repeat(8, axis=0) + 0.4 * np.eye(24, 30, 3)
    return w2v_cli.from_arrays(words, vectors, np.full(24, 100))


@pytest.fixture
def table(tmp_path, monkeypatch):
    """Writes t.csv, given each document's topic for `bank` and any further columns."""
    monkeypatch.chdir(tmp_path)

    def write(topics, lines=6, **columns):
        random = np.random.default_rng(0)

        def line(word, topic):
            near = random.choice(TOPICS[topic].split(), 8).tolist()
            return " ".join([*near[:4], word, *near[4:]])

        with (tmp_path / "t.csv").open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "text", *columns])
            for number, (topic, *cells) in enumerate(zip(topics, *columns.values(), strict=True)):
                text = [line(*use) for use in [("Bank", topic), ("mill", "music")] * lines]
                writer.writerow([f"d{number}", "\n".join(text), *cells])
        return "t.csv"

    return write
