"""The puzzle on which the engine is timed, and a figure printed beside its target."""

PUZZLE = "1 2 3 4 5 6 7 8 9 10 25 50 = 947"


def show(name: str, figure: float, target: str, met: bool) -> None:
    print(f"{name:<52}{figure:>8.3g}   {target:<16}{'met' if met else 'MISSED'}", flush=True)


def at_least(name: str, figure: float, target: float) -> None:
    show(name, figure, f"at least {target:.3g}", figure >= target)


def at_most(name: str, figure: float, target: float) -> None:
    show(name, figure, f"at most {target:.3g}", figure <= target)
