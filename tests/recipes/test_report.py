import shutil
import subprocess

from support import PROGRAM, ROOT

from w2v_cli import load

TABLES = {f"{name}.tsv" for name in ("loss", "similar", "analogy", "tfidf", "ppmi", "pca")}


def test_a_report_is_made_once_and_a_failure_leaves_no_table(tmp_path):
    corpus, folder = tmp_path / "my texts", tmp_path / "report"
    corpus.mkdir()
    shutil.copy(ROOT / "corpora" / "toy.txt", corpus)

    def make(*more):
        variables = [f"W2V={' '.join(PROGRAM)}", f"CORPUS={corpus}", f"REPORT={folder}"]
        command = ["make", "report", "INSTALLED=", "TRAIN=--engine numpy", *variables, *more]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300)

    def files():
        return {path.name: path.stat().st_mtime_ns for path in folder.iterdir()}

    done = make()
    assert done.returncode == 0, done.stderr
    first = files()
    assert all((folder / name).stat().st_size for name in (*TABLES, "pca.png"))

    assert make().returncode == 0
    assert files() == first

    assert "'unicorn' is not in the model" in make("WORDS=cat unicorn").stderr
    assert not any(name.startswith(("similar", "pca")) for name in files())
    assert files()["model.npz"] == first["model.npz"]

    stop = tmp_path / "stop.txt"
    model = str(folder / "ppmi.npz")
    for listed in ("ran", "ran sat"):
        stop.write_text(listed)
        assert (
            make(f"TEXT=--stopwords={stop}", "report_models=" + model, "report_tables=").returncode
            == 0
        )
        assert ("sat" in load(model)) == (listed == "ran")

    (corpus / "latin.txt").write_bytes("café".encode("cp1252"))
    assert make().returncode != 0
    assert not any(".tsv" in name for name in files())
