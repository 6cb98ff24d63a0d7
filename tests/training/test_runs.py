"""`train --runs` and `--bootstrap`, and what `similar` and `convert` make of the runs."""

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from support import DEMO, FIXTURES

import w2v_cli
from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.training.runs import draw_counts, resampled, seed_of_run

QUICK = {"dim": 16, "epochs": 2, "runs": 3}


def unit(matrix):
    matrix = matrix.astype(float)
    return matrix / np.linalg.norm(matrix, axis=-1, keepdims=True)


def runs_in(path):
    with np.load(path) as file:
        return file["run_vectors"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("runs") / "model.npz"
    w2v_cli.train(DEMO, output=path, **QUICK)
    return path


def test_the_vectors_are_the_aligned_mean_of_plain_runs(path):
    total = 0
    for run in range(3):
        own = w2v_cli.train(DEMO, dim=16, epochs=2, seed=seed_of_run(1, run)).vectors
        if run:
            own = own @ orthogonal_procrustes(unit(own), unit(total))[0]
        np.testing.assert_allclose(runs_in(path)[run], unit(own), atol=2e-3)
        total = total + own
    np.testing.assert_allclose(w2v_cli.load(path).vectors, total / 3, atol=2e-3)


def test_neighbouring_seeds_share_no_run():
    assert len({seed_of_run(seed, run) for seed in range(20) for run in range(20)}) == 400


@pytest.mark.parametrize("more", [{}, {"bootstrap": True, "subwords": True}, {"arch": "glove"}])
def test_threads_and_interruptions_leave_the_bytes_alone(tmp_path, more):
    options = QUICK | more
    w2v_cli.train(DEMO, output=tmp_path / "whole.npz", threads=1, **options)
    for share in (0.2, 1 / 3, 0.8, 1):

        def stop(progress, share=share):
            if progress.phase == "Training" and progress.done >= share * progress.total:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            w2v_cli.train(DEMO, output=tmp_path / "m.npz", resume=True, progress=stop, **options)
    with pytest.raises(w2v_cli.OptionError, match="`runs`"):
        w2v_cli.train(DEMO, output=tmp_path / "m.npz", resume=True, **options | {"runs": 4})
    seen = []
    w2v_cli.train(
        DEMO, output=tmp_path / "m.npz", resume=True, threads=3, progress=seen.append, **options
    )
    assert all(each.done == each.total for each in seen if each.phase == "Training")
    assert (tmp_path / "m.npz").read_bytes() == (tmp_path / "whole.npz").read_bytes()


def test_a_resample_is_whole_documents_and_each_is_used_equally(tmp_path):
    (tmp_path / "text.txt").write_text("".join(f"a{n} a{n} a{n}\n" for n in range(10, 60)))
    with read_corpus([tmp_path / "text.txt"], TextOptions(), by_document=True) as corpus:
        for run in range(4):
            with resampled(corpus, 1, run, 4) as sample:
                lines = sample.ids.read(0, sample.ids.size).reshape(50, 4)
            assert (lines[:, :3] == lines[:, :1]).all()
            assert (np.bincount(lines[:, 0], minlength=50) == draw_counts(50, 1, run, 4)).all()
    counts = np.array([draw_counts(5000, 1, run, 4) for run in range(4)])
    assert (counts.sum(axis=0) == 4).all()
    assert counts.var(axis=0, ddof=1).mean() == pytest.approx(1, abs=0.05)  # as in any bootstrap


def test_bootstrap_needs_runs_and_documents():
    with pytest.raises(w2v_cli.OptionError, match="add runs=10"):
        w2v_cli.train(DEMO, bootstrap=True)
    with pytest.raises(w2v_cli.DataError, match="only one"):
        w2v_cli.train(DEMO, bootstrap=True, documents="files", **QUICK)


def test_a_word_that_a_resample_lacks_has_no_vote_there(tmp_path):
    lists = [[f"only{n}", "b", "c", f"only{n}"] * 5 for n in range(30)]
    w2v_cli.train(lists, output=tmp_path / "m.npz", bootstrap=True, sample=0, **QUICK)
    model, present = w2v_cli.load(tmp_path / "m.npz"), runs_in(tmp_path / "m.npz").any(axis=2)
    assert model.vectors.any(axis=1).all()
    assert not present.all()
    for row in w2v_cli.similar(model, "b", top=None):
        assert row.agreement == pytest.approx(present[:, model.index(row.word)].mean())


def test_agreement_and_range_are_those_of_the_runs(path):
    model, runs = w2v_cli.load(path), unit(runs_in(path))
    rows = w2v_cli.similar(model, ["king", "cat"], top=5)
    for row in rows:
        query, word = model.index(row.query), model.index(row.word)
        cosines = np.array([run @ run[query] for run in runs])
        tops = np.argsort(-cosines, axis=1)[:, 1:6]
        expected = ((tops == word).sum() / 3, cosines[:, word].min(), cosines[:, word].max())
        assert row[3:] == pytest.approx(expected, abs=1e-5)
    assert min(row.agreement for row in rows) < 1
    assert w2v_cli.similar(model, "king", to=[rows[0].word])[0][4:] == pytest.approx(rows[0][4:])
    odd = w2v_cli.similar(model, ["king", "queen", "cat"], odd_one_out=True, top=1)
    assert odd[0].low <= odd[0].high
    assert len(model.similar("king")[0]) == 2


def test_a_word_that_is_asked_for_has_the_agreement_that_it_has_in_the_list(path):
    model, runs = w2v_cli.load(path), unit(runs_in(path))
    tops = np.argsort(-runs @ runs[:, model.index("king"), :, None], axis=1)[:, 1:11, 0]
    for row in w2v_cli.similar(model, "king", top=None)[::5]:
        (alone,) = w2v_cli.similar(model, "king", to=row.word)
        assert alone.agreement == (tops == model.index(row.word)).sum() / 3
    assert alone.agreement == 0


def test_the_command_adds_the_columns(path, w2v):
    header = w2v("similar", "king", "-m", path, "--format", "csv").out.split()[0]
    assert header == "word,score,query,agreement,low,high"
    assert len(w2v("similar", "king", "-m", path, "--contexts").rows[0]) == 3


def test_convert_keeps_the_runs_unless_told_not_to(path, tmp_path):
    out = tmp_path / "out.npz"
    w2v_cli.convert(path, out, limit=50, dtype="int8", subwords=True)
    np.testing.assert_array_equal(runs_in(out), runs_in(path)[:, :50])
    assert len(w2v_cli.similar(out, w2v_cli.load(out).words[40] + "x")[0]) == 6
    assert len(w2v_cli.similar(w2v_cli.convert(path, out, vectors_only=True), "king")[0]) == 3


def test_a_debiased_model_has_no_runs_to_bring_the_direction_back(path):
    debiased = w2v_cli.debias(path, {"definitional": [["king", "queen"]]})
    assert len(w2v_cli.similar(debiased, "cat")[0]) == 3


def test_runs_from_a_model_keep_its_space(path):
    before = w2v_cli.load(path)
    after = w2v_cli.train(
        [["cat", "new", "dog"]] * 9, init=path, runs=2, center=False, epochs=2, keep_old=0
    )
    with np.load(path) as file:
        np.testing.assert_allclose(after["king"], before["king"] + file["mean"], atol=1e-6)
    assert "new" in after


def test_a_saved_model_of_runs_opens_whole():
    """The toy at `--dim 4 --epochs 100 --engine reference --runs 3`. Never make it again."""
    (row,) = w2v_cli.similar(FIXTURES / "v2" / "runs.npz", "sat", top=1)
    assert row == pytest.approx(("mat", 0.928516, "sat", 1.0, 0.848808, 0.950855), abs=1e-5)


def test_the_output_vectors_turn_with_the_input_ones(path):
    inputs = outputs = 0
    for run in range(3):
        single = path.with_name("single.npz")
        w2v_cli.train(DEMO, dim=16, epochs=2, seed=seed_of_run(1, run), output=single)
        with np.load(single) as file:
            v, u = file["vectors"], file["context_vectors"]
        rotation = orthogonal_procrustes(unit(v), unit(inputs))[0] if run else np.eye(16)
        inputs, outputs = inputs + v @ rotation, outputs + u @ rotation
    with np.load(path) as file:
        np.testing.assert_allclose(file["context_vectors"], outputs / 3, atol=2e-3)
