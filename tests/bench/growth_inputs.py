"""Inputs of any size for growth.py. Each function yields one in pieces."""

import json
from collections.abc import Iterable, Iterator

Pieces = Iterator[str]


def line(**fields: object) -> str:
    return json.dumps(fields) + "\n"


def word(number: int) -> str:
    return "".join("bcdfghjklm"[int(digit)] + "a" for digit in str(number))


def stream(choices: Iterable[dict[str, object]]) -> Pieces:
    last = {"delta": {"content": " The answer is 4."}, "finish_reason": "stop"}
    for choice in (*choices, last):
        yield f"data: {line(choices=[choice])}\n"


def thinking(size: int) -> Pieces:
    return stream({"delta": {"reasoning_content": " hmm"}} for _ in range(size))


def long_step(size: int) -> Pieces:
    return stream({"delta": {"content": " and so on"}} for _ in range(size))


def tall_step(size: int) -> Pieces:
    return stream({"delta": {"content": "and so on\n"}} for _ in range(size))


def odds(size: int) -> Pieces:
    tokens = {"content": [{"token": "....", "top_logprobs": []}]}
    return stream({"delta": {"content": "...."}, "logprobs": tokens} for _ in range(size))


def session_start() -> Pieces:
    yield line(format="prism-session", version=1)
    yield line(event="start", domain="reasoning", problem="How many?")


def session(size: int) -> Pieces:
    yield from session_start()
    for id in range(1, size + 1):
        yield line(event="node", node=id, parent=(id - 1) // 4, text=word(id), key=f"{id:x}")
        yield line(event="score", node=id, scorer="judge", score=700000)


def answered_session(size: int) -> Pieces:
    yield from session_start()
    for id in range(1, size + 1):
        ending = {"end": "answer", "answer": "4", "class": int(id > 1)}
        yield line(event="node", node=id, parent=0, text=word(id), key=f"{id:x}", **ending)


def trace(problem: str, number: int, answer: int) -> str:
    steps = [
        f"Take {word(number % 7)}.",
        f"By {word(number)}, 2 + 2 = 4.",
        f"The answer is {answer}.",
    ]
    return line(problem=problem, steps=steps, gold="4")


def traces(size: int) -> Pieces:
    return (trace(f"How many {word(i)}?", i, 4) for i in range(size))


def solutions(size: int) -> Pieces:
    return (trace("How many?", i, 4 + (i % 3 == 1)) for i in range(size))


def disputes(size: int) -> Pieces:
    return (trace("How many?", i, i + 4) for i in range(size))


def deep_traces(size: int, count: int = 3) -> Pieces:
    for i in range(count):
        steps = [f"{k} + 1 = {k + 1}" for k in range(size - 1)]
        yield line(problem=f"How many {word(i)}?", steps=[*steps, "The answer is 4"], gold="4")


def many_deep_traces(size: int) -> Pieces:
    return deep_traces(size, 50)


def prose(size: int) -> Pieces:
    yield "Question: How many?\n\nStep 1: Count them,\n"
    yield from (f"and then {word(i)},\n" for i in range(size))
    yield "\nStep 2: The answer is 4.\n"


def search_log(size: int) -> Pieces:
    yield from (line(id=id, parent=(id - 1) // 4, text=word(id)) for id in range(size, 0, -1))
    yield line(id=0, parent=None, text="How many?")


def set_rows(size: int) -> Pieces:
    return (line(id=word(i), problem=f"How many {word(i)}?", answer=i) for i in range(size))


def table_rows(size: int) -> Pieces:
    yield "id,problem,answer\n"
    yield from (f'{word(i)},"How many, {word(i)}?",{i}\n' for i in range(size))


def table_columns(size: int) -> Pieces:
    notes = ",".join(f"note {word(i)}" for i in range(size))
    yield f"{notes},problem,answer\n"
    yield from (f"{'x,' * size}How many {word(i)}?,{i}\n" for i in range(3))


def lesson(number: int) -> str:
    return f"Check {word(number)} against {word(number * 7919 % 100003)}"


def cards(size: int) -> Pieces:
    return (line(kind="heuristic", text=lesson(i)) for i in range(size))


def card_table(size: int) -> Pieces:
    yield "kind,text,status\n"
    yield from (f"fallacy,{lesson(i)},candidate\n" for i in range(size))


def corpus(size: int) -> Pieces:
    return (f"{lesson(i)}. " * 8 + "\n\n" for i in range(size))


def script(size: int) -> Pieces:
    return ("breaks\n" for _ in range(size))


def response(text: str) -> Pieces:
    yield line(problem="How many?", steps=[text], gold="4")


def rambling(size: int) -> Pieces:
    return response("answer is " * size + "4")


def brackets(size: int) -> Pieces:
    return response("\\boxed{($" * size + " 4")


def equations(size: int) -> Pieces:
    return response("".join(f"{i} + 1 = {i + 1}, so " for i in range(size)))


def puzzles(size: int) -> Pieces:
    return (line(puzzle=f"1 2 {i} = {i + 3}") for i in range(size))
