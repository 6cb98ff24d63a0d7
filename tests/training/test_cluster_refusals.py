import socket
import sys

import pytest

import w2v_cli
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.training.cluster import connection

pytest.importorskip("distributed")

HOST = "127.0.0.1"


def never_read():
    yield ["peeked", "at"]
    pytest.fail("the text was read")


@pytest.mark.parametrize("listens", [False, True])
def test_an_address_that_does_not_answer_fails_before_the_text_is_read(monkeypatch, listens):
    monkeypatch.setattr(connection, "_CONNECT_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind((HOST, 0))
        if listens:
            silent.listen()
        address = f"tcp://{HOST}:{silent.getsockname()[1]}"
        with pytest.raises(DataError, match=f"No Dask scheduler answers at {address}"):
            w2v_cli.train(never_read(), cluster=address)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cluster": "local", "arch": "cbow"}, "CBOW cannot"),
        ({"cluster": "local", "engine": "numpy"}, "only the numba engine"),
        ({"cluster": HOST}, "tcp://HOST:8786"),
        ({"cluster": 8786}, "`cluster` must be"),
    ],
)
def test_what_cannot_run_is_refused_before_the_text_is_read(options, message):
    with pytest.raises(OptionError, match=message):
        w2v_cli.train(never_read(), **options)


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(OptionError, match=r"w2v-cli\[cluster\]"):
        w2v_cli.train(never_read(), cluster="local")
