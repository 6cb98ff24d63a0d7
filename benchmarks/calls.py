"""One call from Python, as a server makes it, beside a peer. `wide.py` runs these."""

import itertools
import random
import time

import numpy as np
import pandas as pd
from harness import DATA, ROOT, WORK, wikipedia
from tables import short_texts

import w2v_cli
from w2v_cli.sklearn import DocumentVectorizer


def seconds(call, arguments):
    """The mean time of a call, in the best of five rounds through the arguments."""
    call(arguments[0])
    rounds = []
    for _ in range(5):
        started = time.perf_counter()
        for each in arguments:
            call(each)
        rounds.append(time.perf_counter() - started)
    return min(rounds) / len(arguments)


def race(name, ours, theirs, arguments, peer, most):
    return name, seconds(ours, arguments), seconds(theirs, arguments), peer, most


def saved(name, make):
    if not (path := WORK / f"calls-{name}.npz").exists():
        make(output=path)
    return w2v_cli.load(path)


def word_model():
    return saved("words", lambda output: w2v_cli.train(wikipedia(), output=output))


def posts(count):
    return pd.read_parquet(short_texts(200_000)[-1])["text"][:count].tolist()


def query_from(text):
    return " ".join(filter(str.isalpha, text.lower().split()[3:7]))


def words():
    from gensim.models import KeyedVectors

    small = saved("demo", lambda output: w2v_cli.train(ROOT / "corpora/demo.txt", output=output))
    for model, most in ((small, 2), (word_model(), 1)):
        peer, size = KeyedVectors(model.dim), f"{len(model):,} words"
        peer.add_vectors(model.words, model.vectors)
        some = random.Random(0).choices(model.words, k=100)
        yield from word_races(model, peer, some, size, most)


def word_races(model, peer, some, size, most):
    a, b = some[:2]
    for name, ours, theirs, target in (
        ("words[i]", lambda _: model.words[5], lambda _: peer.index_to_key[5], 2),
        ("word in model", model.__contains__, peer.__contains__, 2),
        ("model[word]", model.__getitem__, peer.__getitem__, 2),
        ("similarity", lambda w: model.similarity(w, a), lambda w: peer.similarity(w, a), 1),
        ("similar", model.similar, peer.most_similar, most),
        (
            "analogy",
            lambda w: model.analogy(w, a, b),
            lambda w: peer.most_similar([w, b], [a]),
            most,
        ),
    ):
        yield race(f"{name}, {size}", ours, theirs, some, "gensim", target)


def embedding():
    from model2vec import StaticModel

    model, texts = word_model(), posts(1000)
    w2v_cli.convert(model, WORK / "calls-model2vec", layout="model2vec")
    peer, transformer = (
        StaticModel.from_pretrained(WORK / "calls-model2vec"),
        DocumentVectorizer(model),
    )
    asked, transform = [[text] for text in texts[:100]], transformer.fit(texts).transform
    yield race(
        "embed one text", lambda t: w2v_cli.embed(model, t), peer.encode, asked, "model2vec", 1
    )
    yield race("transform one text", transform, peer.encode, asked, "model2vec", 2)

    documents = saved("posts", lambda output: w2v_cli.embed(model, texts, output=output))
    matrix, queries = peer.encode(texts), [*map(query_from, texts[:100])]
    yield race(
        "search 1,000 embedded",
        lambda query: w2v_cli.search(model, query, corpus=documents),
        lambda query: np.argpartition(matrix @ peer.encode([query])[0], -10)[-10:],
        queries,
        "model2vec and NumPy",
        2,
    )


def searching():
    import tantivy

    texts = posts(200_000)
    options = {"scheme": "bm25", "keep": "text"}
    index = saved("bm25", lambda output: w2v_cli.tfidf(texts, output=output, **options))
    peer = tantivy.Index(tantivy.SchemaBuilder().add_text_field("text", stored=True).build())
    with peer.writer(num_threads=1) as writer:
        for text in texts:
            writer.add_document(tantivy.Document(text=text))
    peer.reload()
    searcher = peer.searcher()
    queries = [*filter(None, map(query_from, texts[::2000]))]

    def hits(query):
        return searcher.search(peer.parse_query(query, ["text"]), 10, count=False).hits

    def quoted(query):
        return [searcher.doc(address)["text"] for _, address in hits(query)]

    yield race(
        "BM25, 200,000 texts", lambda q: w2v_cli.search(index, q), hits, queries, "tantivy", 2
    )
    with_passages = seconds(lambda query: w2v_cli.search(index, query, passages=True), queries)
    yield (
        "BM25 with passages",
        with_passages,
        seconds(quoted, queries),
        "tantivy's whole texts",
        None,
    )


def recommending():
    from implicit.cpu.als import AlternatingLeastSquares
    from scipy.sparse import csr_matrix

    log = pd.read_csv(DATA / "items" / "online-retail.csv.gz", dtype=str)
    log["item"] += "-" + (pd.factorize(log["session"])[0] % 9).astype(str)  # nine shops
    options = {"tokenizer": "items", "group_by": "session", "min_count": 3, "epochs": 2}
    model = saved("items", lambda output: w2v_cli.train(log, output=output, **options))
    peer = AlternatingLeastSquares(factors=model.dim, num_threads=1)
    peer.item_factors = peer.user_factors = np.array(model.vectors)
    seen = csr_matrix(([1.0], [0], [0, 1]), (1, len(model)))
    for length, most in ((1, 2), (10, 5)):
        histories = [random.Random(n).sample(model.words, length) for n in range(50)]
        yield race(
            f"recommend after {length}, {len(model):,} items",
            lambda history: w2v_cli.recommend(model, history),
            lambda history: peer.recommend(model.index(history[0]), seen),
            histories,
            "implicit",
            most,
        )


def clustering():
    import faiss

    documents = saved("all", lambda output: w2v_cli.embed(word_model(), posts(None), output=output))
    units = np.array(documents.vectors[documents.vectors.any(axis=1)])
    faiss.normalize_L2(units)
    started = time.perf_counter()
    (peer := faiss.Kmeans(units.shape[1], 50, spherical=True)).train(units)
    fit, theirs = peer.index.search(units, 1)[0].mean(), time.perf_counter() - started
    w2v_cli.clusters(word_model(), k=2)  # imports its library
    started = time.perf_counter()
    rows = w2v_cli.clusters(documents, k=50)
    ours, own = time.perf_counter() - started, np.mean([row.score for row in rows])
    yield "clusters -k 50, 200,000 texts", ours, theirs, f"FAISS; fit {own:.3f} and {fit:.3f}", 4


def all_calls():
    return itertools.chain(words(), embedding(), searching(), recommending(), clustering())
