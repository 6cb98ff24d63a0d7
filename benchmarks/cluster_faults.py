"""A scheduler, two workers and a client, each in a network namespace, and what faults do to a run.

`cluster_faults.py SIZE [ARCH [FAULT...]]` needs Linux, root and iproute2. This process is the
switch between the namespaces, since not every kernel has netem. It holds each Ethernet frame for
a millisecond, and cuts a link by dropping its frames, so TCP's own timeouts apply.
"""

import ctypes
import os
import select
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen

from harness import wikipedia

DELAY, PATIENCE = 0.001, 200
NODES = SCHEDULER, CLIENT, WORKER, OTHER_WORKER = 1, 2, 3, 4
ADDRESS = f"tcp://10.0.0.{SCHEDULER}:8786"
CUTS = {
    "worker": [{WORKER}],
    "scheduler": [{SCHEDULER}],
    "workers": [{SCHEDULER, WORKER}, {SCHEDULER, OTHER_WORKER}],
    "between": [{WORKER, OTHER_WORKER}],
}
"""A frame is dropped if its two ends include one of these sets."""
FAULTS = ["none", "kill", *(f"{link}:{seconds}" for link in CUTS for seconds in (10, 150))]
CLONE_NEWNET, SOL_PACKET, PACKET_VNET_HDR, SO_RCVBUFFORCE, ETH_P_ALL = 0x40000000, 263, 15, 33, 3
MAC = slice(10, 16)
"""A frame's destination. The header before it lets 64 kB pass as one frame."""


def ip(command):
    subprocess.run(["ip", *command.split()], check=True)


class Network:
    def __init__(self, stack):
        self._stack, self._ports, self.cut = stack, {}, []
        if ctypes.CDLL(None).unshare(CLONE_NEWNET):  # so that the machine's network is untouched
            sys.exit("Cannot make a network namespace. This takes root.")
        for node in NODES:
            name = f"w2v-{os.getpid()}-{node}"
            ip(f"netns add {name}")
            stack.callback(ip, f"netns delete {name}")
            ip(f"link add name port{node} up type veth peer name eth0 netns {name}")
            ip(f"-n {name} link set eth0 address 02:00:00:00:00:0{node} up")
            ip(f"-n {name} link set lo up")
            ip(f"-n {name} address add 10.0.0.{node}/24 dev eth0")
            port = socket.socket(socket.AF_PACKET, socket.SOCK_RAW)
            port.setsockopt(SOL_PACKET, PACKET_VNET_HDR, 1)
            port.setsockopt(socket.SOL_SOCKET, SO_RCVBUFFORCE, 2**25)
            port.bind((f"port{node}", ETH_P_ALL))
            self._ports[port] = node
        threading.Thread(target=self._switch, daemon=True).start()

    def _switch(self):
        held, ports = deque(), self._ports
        while True:
            timeout = max(0, held[0][0] - time.monotonic()) if held else None
            try:
                for port in select.select(list(ports), [], [], timeout)[0]:
                    held.append((time.monotonic() + DELAY, ports[port], port.recv(2**17)))
                while held and held[0][0] <= time.monotonic():
                    _, source, frame = held.popleft()
                    for port, node in ports.items():
                        is_for_node = frame[MAC][0] & 1 or frame[MAC][-1] == node
                        is_cut = any(ends <= {source, node} for ends in self.cut)
                        if is_for_node and node != source and not is_cut:
                            port.send(frame)
            except OSError:
                return  # the namespaces have gone

    def start(self, node, *arguments, stderr=DEVNULL):
        command = ["ip", "netns", "exec", f"w2v-{os.getpid()}-{node}", sys.executable, *arguments]
        process = self._stack.enter_context(
            Popen(command, stdout=DEVNULL, stderr=stderr, text=True)
        )
        self._stack.callback(process.kill)
        return process


@contextmanager
def cluster():
    with ExitStack() as stack:
        network, dask = Network(stack), ("-m", "dask")
        network.start(SCHEDULER, *dask, "scheduler", "--no-dashboard")
        worker = (*dask, "worker", ADDRESS, "--nthreads=1", "--no-nanny", "--no-dashboard")
        worker += ("--preload=w2v_cli.training.cluster.tasks", "--local-directory=.")
        victim, _ = (network.start(node, *worker) for node in (WORKER, OTHER_WORKER))
        ready = f"import distributed; distributed.Client({ADDRESS!r}).wait_for_workers(2)"
        network.start(CLIENT, "-c", ready).wait(PATIENCE)
        yield network, victim


def local(train, *flags):
    started = time.monotonic()
    subprocess.run([sys.executable, *train, "--threads=2", *flags], check=True, stdout=DEVNULL)
    return time.monotonic() - started


def trial(train, fault):
    """The fault comes with the first checkpoint. A cut lasts so many seconds, or to the end."""
    model, checkpoint = Path("model.npz"), Path("model.npz.checkpoint")
    flags = [f"--cluster={ADDRESS}", *([] if fault == "none" else ["--checkpoint-every=0"])]
    with cluster() as (network, victim):
        started = time.monotonic()
        run = network.start(CLIENT, *train, *flags, stderr=PIPE)
        if fault != "none":
            while not checkpoint.exists():
                assert run.poll() is None, run.stderr.read()
                time.sleep(0.01)
            started = time.monotonic()
        if fault == "kill":
            victim.kill()
        elif fault != "none":
            link, seconds = fault.split(":")
            network.cut = CUTS[link]
            mend = threading.Timer(float(seconds), setattr, (network, "cut", []))
            mend.daemon = True
            mend.start()
        said = run.communicate(timeout=PATIENCE)[1]
        ending = f"exit {run.returncode} after {time.monotonic() - started:.1f} s"
    if run.returncode:
        assert checkpoint.exists(), said
        local(train, "--resume")
        ending += ", resumed"
    assert model.read_bytes() == Path("local.npz").read_bytes(), said
    model.unlink()
    return f"{ending}, the same bytes\n{said}".rstrip()


def main(size="quick", arch="skipgram", *faults):
    train = ["-m", "w2v_cli", "train", wikipedia(size), f"--arch={arch}", "--epochs=5", "-q"]
    with tempfile.TemporaryDirectory(prefix="w2v-") as folder:
        os.chdir(folder)
        for index, fault in enumerate(faults or FAULTS):
            if fault == "none" or not index:
                print(f"{arch}, local: {local(train, '-o', 'local.npz'):.1f} s", flush=True)
            print(f"{arch}, {fault}: {trial(train, fault)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
