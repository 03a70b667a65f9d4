"""What the referee adds to a run, with and without a strategy to judge."""
from suite import Comparison, Request, Suite, Variant, expect

MEAN_SIZE = 64
SHAPE = ("gcperfsim.at=simple gcperfsim.sohsr.min=24 gcperfsim.sohsr.max=104 "
         "gcperfsim.sohsi=5 gcperfsim.sohpi=0")


def variant(request: Request, strategy: str, millions: int, manner: str) -> Variant:
    live = millions * 1_000_000
    settings = f"{SHAPE} gcperfsim.tlgb={live * MEAN_SIZE} gcperfsim.tagb={live * MEAN_SIZE}"

    def check(output: str) -> None:
        objects, verdict = output.split()
        expect("the live objects, in thousands", int(objects) // 1000, live // 1000)
        judged = manner == "refereed" and strategy != "none"
        expect("whether it was judged and right", verdict in ("exact", "estimate"), judged)
    name = f"{strategy} {millions}M" + (" alone" if manner == "alone" else "")
    return Variant(name, [str(request.build / "bench/refereed"), strategy, manner, settings], check)


def referee(request: Request) -> Suite:
    pairs = [(variant(request, strategy, millions, "refereed"),
              variant(request, strategy, millions, "alone"))
             for millions in ([1, 10] if request.full else [1])
             for strategy in request.strategies or ["none", "side-table"]]
    return Suite("gcperfsim keeps millions of small objects, and allocates as many again",
                 [each for pair in pairs for each in pair],
                 [Comparison(refereed.name, alone.name, 10) for refereed, alone in pairs], pairs=6)
