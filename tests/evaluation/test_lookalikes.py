import pytest

from w2v_cli import DataError
from w2v_cli.evaluation.benchmarks.kinds import read_benchmark

LONG = "the match was won in the last minute by a goal from far out"
JUDGEMENTS = {
    "qrels.txt": "1 0 28 1\n1 0 35 0\n2 0 38 2\n",
    "tabs.tsv": "q1\tQ0\td28\t1\nq1\tQ0\td35\t-1\n",
    "rounds.txt": "1 4.5 a5b2j 2\n1 0.5 b7x9k 0\n",
    "run.txt": "1 Q0 d28 1 9.5 mine\n1 Q0 d35 2 7.5 mine\n",
    "beir.tsv": "query-id\tcorpus-id\tscore\n1\t28\t1\n1\t35\t0\n",
}
TEXTS = {
    "headed.csv": "text,label\nthe match was won late,sport\nshares fell again on monday,money\n",
    "ids.csv": "id,text,label\na,the match was won,1\nb,shares fell on monday,0\n",
    "bare.tsv": "sport\tthe match was won late\nmoney\tshares fell again on monday\n" * 2,
    "titles.csv": f"1,Late goal,{LONG}\n2,Early goal,{LONG}\n1,Own goal,{LONG}\n",
    "fasttext.txt": "__label__a the match was won\n__label__b shares fell on monday\n",
    "prose.txt": "".join(" ".join(LONG.split()[:length]) + "\n" for length in range(5, 12)),
    "sentences.txt": "The dog barked at the door.\nThe sheep followed the whole flock.\n",
    "rows.jsonl": '{"text": "the match was won", "label": "sport"}\n' * 3,
}


@pytest.mark.parametrize("name", JUDGEMENTS | TEXTS)
def test_it_is_refused_by_its_name(name, tmp_path):
    (tmp_path / name).write_text((JUDGEMENTS | TEXTS)[name])
    with pytest.raises(DataError, match="TREC's qrels" if name in JUDGEMENTS else "holds texts"):
        read_benchmark(tmp_path / name)
