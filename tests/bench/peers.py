"""Times one search by a peer: `peers.py PEER PUZZLE NODES SEED`.

It prints the nodes and the seconds, for engine.py. The search classes are the packages' own; only
the puzzle is written here, and to be quick: it draws four moves without listing the others, and
keeps fractions as pairs of integers. A node gets its step in words, as prism's do, unless the peer
is bare.
"""

import gc
import random
import sys
import time
from collections.abc import Callable
from math import gcd
from typing import Any
from unittest.mock import Mock

BRANCH = 4

Number = tuple[int, int]
Numbers = tuple[Number, ...]
Move = tuple[int, int, Number]  # the places of two numbers, and what they make


def draw_move(numbers: Numbers) -> Move:
    count = len(numbers)
    while True:
        i, j = int(random.random() * count), int(random.random() * (count - 1))
        j += j >= i
        (a, b), (c, d) = numbers[i], numbers[j]
        operation = int(random.random() * 5)
        if operation == 0:
            above, below = a * d + c * b, b * d
        elif operation == 1:
            above, below = abs(a * d - c * b), b * d
        elif operation == 2:
            above, below = a * c, b * d
        else:
            above, below = a * d, b * c
        if below:
            common = gcd(above, below)
            return min(i, j), max(i, j), (above // common, below // common)


def draw_moves(numbers: Numbers) -> list[Move]:
    """Four different moves, or fewer where two numbers do not give so many."""
    moves: dict[Move, None] = {}
    for _ in range(4 * BRANCH):
        moves[draw_move(numbers)] = None
        if len(moves) == BRANCH:
            break
    return list(moves)


def play(numbers: Numbers, move: Move) -> Numbers:
    i, j, result = move
    return (*numbers[:i], *numbers[i + 1 : j], *numbers[j + 1 :], result)


def spell(number: Number) -> str:
    return str(number[0]) if number[1] == 1 else f"{number[0]}/{number[1]}"


def describe(numbers: Numbers, move: Move) -> str:
    """As prism writes a step, but with the numbers unsorted and the operation unnamed."""
    i, j, result = move
    left = " ".join(map(spell, play(numbers, move)))
    return f"{spell(numbers[i])} ? {spell(numbers[j])} = {spell(result)} (left: {left})"


def llm_reasoners(
    start: Numbers, target: Number, nodes: int, bare: bool = False
) -> Callable[[], int]:
    # The package imports these for its models, and its search uses neither.
    sys.modules["torch"] = sys.modules["transformers"] = Mock()
    from reasoners.algorithm import MCTS, MCTSNode

    class Countdown:
        """Both the world model and the search's configuration."""

        made = 1

        def step(self, state: Numbers, action: Move) -> tuple[Numbers, dict[str, Any]]:
            return play(state, action), {}

        def is_terminal(self, state: Numbers) -> bool:
            return len(state) == 1

        def get_actions(self, state: Numbers) -> list[Move]:
            moves = draw_moves(state)
            self.made += len(moves)
            return moves

        def fast_reward(self, state: Numbers, action: Move) -> tuple[float, dict[str, Any]]:
            return 0, {} if bare else {"step": describe(state, action)}

        def reward(
            self, state: Numbers, action: Move, step: str = ""
        ) -> tuple[float, dict[str, Any]]:
            return float(len(state) == 2 and action[2] == target), {}

    def search() -> int:
        mcts = MCTS(depth_limit=len(start), simulate_strategy="random")
        mcts.world_model = mcts.search_config = task = Countdown()
        root = MCTSNode(state=start, action=None)
        while task.made < nodes:
            mcts.iterate(root)
        return task.made

    return search


def treequest(start: Numbers, target: Number, nodes: int) -> Callable[[], int]:
    from treequest import StandardMCTS

    def generate(parent: tuple[Numbers, str] | None) -> tuple[tuple[Numbers, str], float]:
        numbers, step = parent or (start, "")
        if len(numbers) > 1:
            move = draw_move(numbers)
            numbers, step = play(numbers, move), describe(numbers, move)
        return (numbers, step), float(numbers == (target,))

    def search() -> int:
        mcts = StandardMCTS(samples_per_action=BRANCH, exploration_weight=1)
        state = mcts.init_tree()
        for _ in range(nodes - 1):
            state = mcts.step(state, {"move": generate}, inplace=True)
        return len(state.tree)

    return search


def main() -> None:
    peer, puzzle, nodes, seed = sys.argv[1:]
    *numbers, target = ((int(word), 1) for word in puzzle.split() if word != "=")
    if peer == "treequest":
        search = treequest(tuple(numbers), target, int(nodes))
    else:
        search = llm_reasoners(tuple(numbers), target, int(nodes), bare=peer == "bare")
    random.seed(seed)
    gc.freeze()  # so that the search does not pay for collecting among the imports
    began = time.perf_counter()
    made = search()
    print(made, time.perf_counter() - began)


if __name__ == "__main__":
    main()
