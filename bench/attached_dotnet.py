"""What it costs a running .NET program to be attached to."""
import dataclasses
import socket
import struct
import threading
from pathlib import Path

import dotnet
from agents import DOTNET_SETTINGS, HERE, require_dotnet
from attached import Service, ask, census_cost, live_objects, start, timed, windows
from suite import Comparison, Cost, Request, Suite, Variant, expect


def churn(request: Request) -> Suite:
    kept, passing = 2_000_000, 30_000_000
    command = [*require_dotnet().build(HERE / "Churn.cs", request.folder), "serve", str(kept)]

    def launch() -> Service:
        process = start(request, command, DOTNET_SETTINGS)

        def work() -> None:
            expect("the sum", ask(process, str(passing)), str(sum(range(passing - 1024, passing))))
        work()
        return Service(process.pid, work)
    return windows(request, "30 million short-lived objects beside 2 million long-lived, between "
                   f"two censuses; {require_dotnet().version}, workstation GC", launch,
                   ("Churn.Kept", kept), 1.25)


def fetch_pipelined(port: int, count: int) -> int:
    """Returns how many answers were good. Requests are sent without waiting for answers, so the
    service is never idle and the client takes little of the machine."""
    request = b"GET /products/7 HTTP/1.1\r\nHost: shop\r\n"
    last = request + b"Connection: close\r\n\r\n"
    with socket.create_connection(("127.0.0.1", port)) as connection:
        sender = threading.Thread(target=connection.sendall,
                                  args=[(request + b"\r\n") * (count - 1) + last])
        sender.start()
        answers = connection.makefile("rb").read()
        sender.join()
    return answers.count(b"HTTP/1.1 200 OK")


def aspnet(request: Request) -> Suite:
    count, warming_batches = 15_000, 12
    command = require_dotnet().build(HERE / "Catalog.cs", request.folder)

    def launch() -> Service:
        process = start(request, command, {**dotnet.ENVIRONMENT, "DOTNET_gcServer": "1"})
        port = int(ask(process, "").rpartition(":")[2])

        def work() -> None:
            expect("the good answers", fetch_pipelined(port, count), count)
        for _ in range(warming_batches):
            work()
        return Service(process.pid, work)
    suite = windows(request, f"{count:,} requests for JSON to an ASP.NET service, between two "
                    f"censuses; {require_dotnet().version}, server GC", launch,
                    ("Catalog.Product", 100_000), round(1 / 0.95, 3))
    return dataclasses.replace(suite, pairs=40)


def send_command(address: Path, command: int, payload: bytes) -> tuple[socket.socket, bytes]:
    """One of EventPipe's commands to a diagnostics socket. Its answer is a session's id."""
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(str(address))
    header = struct.Struct("<14sHBBH")
    connection.sendall(header.pack(b"DOTNET_IPC_V1", header.size + len(payload), 2, command, 0)
                       + payload)
    answer = connection.recv(header.size + 8, socket.MSG_WAITALL)
    expect("the runtime's answer", header.unpack_from(answer)[3], 0)
    return connection, answer[header.size:]


def drain_heap_dump(address: Path) -> int:
    """Opens the session that dotnet-gcdump opens, and returns how many bytes came. That tool also
    parses them and builds a graph, which is left out here."""
    collect, stop, buffer_mebibytes, nettrace, heap_snapshot, verbose = 3, 1, 1024, 1, 0x1980001, 5
    name = "Microsoft-Windows-DotNETRuntime\0"
    events, session = send_command(address, collect, struct.pack(
        "<II?IQII", buffer_mebibytes, nettrace, False, 1, heap_snapshot, verbose, len(name))
        + name.encode("utf-16-le") + struct.pack("<I", 0))
    stopper = threading.Thread(target=lambda: send_command(address, stop, session)[0].close())
    stopper.start()
    total, room = 0, bytearray(1 << 20)
    with events:
        while length := events.recv_into(room):
            total += length
    stopper.join()
    return total


def census(request: Request) -> Suite:
    kept, bytes_of_a_node = 10_000_000, 32
    process = start(request, [*require_dotnet().build(HERE / "Churn.cs", request.folder),
                              "serve", str(kept)], DOTNET_SETTINGS)
    ask(process, "1024")
    address, = request.folder.glob(f"dotnet-diagnostic-{process.pid}-*-socket")

    def dump() -> Cost:
        return timed(process.pid, lambda: expect(
            "whether the dump is whole", drain_heap_dump(address) > kept * bytes_of_a_node, True))

    def take(first: bool, *options: str) -> Cost:
        cost = census_cost(request, process.pid, first, *options)
        expect("the objects", live_objects(request, "Churn.Kept"), kept)
        return cost

    baseline = "gcdump's events"
    return Suite(f"a census of 10 million objects; {require_dotnet().version}, workstation GC",
                 [Variant("first census", measure=lambda: take(True)),
                  Variant(baseline, measure=dump),
                  Variant("later census", measure=lambda: take(False)),
                  Variant("with --graph", measure=lambda: take(True, "--graph"))],
                 [Comparison("first census", baseline, 1, "elapsed_seconds"),
                  Comparison("later census", baseline, 1, "elapsed_seconds"),
                  Comparison("with --graph", baseline, None, "elapsed_seconds"),
                  Comparison("first census", baseline, 1),
                  Comparison("with --graph", baseline)], pairs=8)
