"""Small changes to a call or to an array's shape: an axis, a transpose, a dtype, the function."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from spiralkit.exercises.diagnosis.changes.expressions import Option, atom, expression_changes, text
from spiralkit.exercises.diagnosis.program import Change
from spiralkit.exercises.diagnosis.run import Run

REDUCTIONS = {"sum", "mean", "max", "min", "amax", "amin", "any", "all", "std", "var", "norm"}
REDUCTIONS |= {"argmax", "argmin", "prod", "count_nonzero", "average", "nanmean", "median"}
ALONG_AN_AXIS = REDUCTIONS | {"cumsum", "concatenate", "stack", "sort", "argsort"}
MEANT = {
    "sum": "mean max", "mean": "sum", "max": "maximum min argmax sum", "average": "sum",
    "min": "minimum max argmin", "maximum": "minimum max", "minimum": "maximum min",
    "argmax": "argmin max", "argmin": "argmax min", "any": "all", "all": "any", "median": "mean",
    "log10": "log", "log2": "log", "log1p": "log", "log": "exp log1p", "exp": "log", "exp2": "exp",
    "expm1": "exp", "std": "var", "var": "std", "zeros": "ones", "ones": "zeros", "empty": "zeros",
    "zeros_like": "ones_like", "ones_like": "zeros_like", "empty_like": "zeros_like",
    "abs": "square", "square": "sqrt abs", "sqrt": "square", "tan": "tanh", "arctan": "tanh",
    "arctanh": "tanh", "dot": "multiply outer", "multiply": "dot", "outer": "dot multiply",
    "floor": "ceil", "ceil": "floor", "append": "extend", "extend": "append", "prod": "sum",
    "cumsum": "sum", "uniform": "normal", "normal": "uniform", "rand": "randn", "randn": "rand",
    "random": "standard_normal", "standard_normal": "random", "hstack": "vstack",
    "vstack": "hstack", "sort": "argsort", "argsort": "sort", "randint": "permutation",
    "choice": "permutation", "integers": "randint", "logical_and": "logical_or",
    "logical_or": "logical_and", "nanvar": "nanstd",
}  # fmt: skip
REASONS = {
    ("max", "maximum"): "`max` finds the one largest entry; `maximum` compares entry by entry.",
    ("min", "minimum"): "`min` finds the one smallest entry; `minimum` compares entry by entry.",
    ("log10", "log"): "`np.log` is the natural logarithm.",
    ("log2", "log"): "`np.log` is the natural logarithm.",
    ("empty", "zeros"): "`np.empty` is full of leftover numbers.",
    ("min", "argmin"): "`min` gives the value; `argmin` gives its position.",
    ("max", "argmax"): "`max` gives the value; `argmax` gives its position.",
}
MODULES = ("np", "numpy", "np.linalg", "math")


def call_changes(run: Run) -> Iterator[Change]:
    kinds = axes, functions, unwrappings, dtypes, shapes, sizes, call_syntax
    yield from expression_changes(run, *kinds)
    for node in run.program.nodes(ast.Subscript):
        yield from whole_columns(node, run)


def whole_columns(node: ast.Subscript, run: Run) -> Iterator[Change]:
    match node.slice:
        case ast.Tuple([ast.Slice(None, None, None), columns]) if isinstance(
            run.first(columns), np.ndarray
        ):
            new = f"np.arange(len({text(columns)})), {text(columns)}"
            words = (
                f"`[:, {text(columns)}]` takes those whole columns, in every row. For one entry "
                f"from each row, index with `[{new}]`."
            )
            yield run.program.change("wrong_index", 1, words, node.slice, new)


def _name(call: Any) -> str:
    function = getattr(call, "func", None)
    return getattr(function, "attr", None) or getattr(function, "id", "")


def _is_method(call: ast.Call) -> bool:
    return isinstance(call.func, ast.Attribute) and text(call.func.value) not in MODULES


def _subject(call: Any) -> Any:
    """The `x` of `x.sum()` or of `np.sum(x)`."""
    return call.func.value if _is_method(call) else next(iter(call.args), None)


def _called(function: str, call: ast.Call, *more: str) -> str:
    return f"{function}({', '.join([*map(text, call.args + call.keywords), *more])})"


def axes(node: Any, run: Run) -> Iterator[Option]:
    name = _name(node)
    if name not in ALONG_AN_AXIS or isinstance(node.func, ast.Name) or not _subject(node):
        return
    data = [] if _is_method(node) else node.args[:1]
    named = {each.arg: text(each.value) for each in node.keywords}
    positional = node.args[len(data) :]
    axis = named.pop("axis", text(positional[0]) if positional and name != "norm" else "None")
    kept = named.pop("keepdims", "False") == "True"
    for new_axis in dict.fromkeys([axis, "0", "1", "None", "-1"]):
        for keep in (kept, not kept) if new_axis != "None" and name in REDUCTIONS else (False,):
            options = [f"axis={new_axis}"] * (new_axis != "None") + ["keepdims=True"] * keep
            rest = [f"{key}={value}" for key, value in named.items()]
            new = f"{text(node.func)}({', '.join([*map(text, data), *options, *rest])})"
            if new_axis == axis and keep and not kept:
                why = (
                    "Without it the result is flat, and broadcasting lines it up with the columns."
                )
                yield "missing_keepdims", 0.8, f"`{text(node)}` needs `keepdims=True`. {why}", new
            elif new_axis == axis and kept and not keep:
                words = f"`keepdims=True` leaves `{text(node)}` with an axis too many. Take it out."
                yield "wrong_shape", 0.9, words, new
            elif new_axis != axis:
                now = "takes in the whole array" if axis == "None" else "runs along the wrong axis"
                then = (
                    f"Give it `{', '.join(options)}`."
                    if options
                    else "Give it no axis, so that it takes in every entry."
                )
                yield "wrong_axis", 1 + (keep != kept) / 4, f"`{text(node)}` {now}. {then}", new


def functions(node: Any, run: Run) -> Iterator[Option]:
    if not isinstance(node, ast.Call):
        return
    old, name = text(node.func), _name(node)
    owner = old.removesuffix(name)
    for rank, new in enumerate(MEANT.get(name, "").split()):
        if new == "outer" and any(getattr(run.first(each), "size", 0) > 1000 for each in node.args):
            continue  # It would multiply the two sizes together.
        builtin = not owner and new in ("min", "max", "any", "all")
        prefix = owner if owner not in ("", "math.") else "" if builtin else "np."
        words = f"`{name}` is the wrong function here. Use `{new}`. {REASONS.get((name, new), '')}"
        yield "wrong_function", 1.3 + rank / 3, words.strip(), _called(prefix + new, node)
    if owner == "math.":
        words = f"`{old}` takes only one number. Use `np.{name}`, which takes arrays too."
        yield "wrong_function", 0.9, words, _called(f"np.{name}", node)
    elif not owner and name in ("sum", "max", "min", "any", "all") and len(node.args) == 1:
        words = f"Python's own `{name}` goes through an array a row at a time. Use `np.{name}`."
        yield "wrong_function", 1, words, _called(f"np.{name}", node)
    elif name in ("std", "var") and any(each.arg == "ddof" for each in node.keywords):
        words = "`ddof` makes it divide by fewer than all the entries. Take it out."
        yield "extra_step", 1, words, f"{old}({', '.join(map(text, node.args))})"
    elif name == "norm" and (
        len(node.args) > 1 or any(each.arg == "ord" for each in node.keywords)
    ):
        words = "with an `ord`, `norm` measures something else. Give it only the array."
        yield "extra_step", 1, words, f"{old}({text(node.args[0])})"
    elif name == "choice":
        words = "`choice` can pick the same item twice. Give it `replace=False`."
        yield "wrong_function", 1.2, words, _called(old, node, "replace=False")


def unwrappings(node: Any, run: Run) -> Iterator[Option]:
    """Take a call away, and leave what it was given."""
    if not isinstance(node, ast.Call) or _name(node) in ("range", "zip", "enumerate", "print"):
        return
    name = _name(node)
    for inner in [_subject(node)] if _is_method(node) else node.args:
        bounds = [run.first(each) for each in node.args if each is not inner]
        if name in ("round", "around", "rint"):
            yield "rounded", 1, f"`{name}` throws digits away. Take it out.", text(inner)
        elif name in ("int", "floor", "trunc") or text(node).endswith("astype(int)"):
            words = f"`{text(node)}` drops the fractions. Take `{name}` out."
            yield "integer_truncation", 1, words, text(inner)
        elif name in ("clip", "maximum", "max") and any(
            isinstance(each, float) and 0 < each <= 1e-3 for each in bounds
        ):
            words = (
                f"`{name}` keeps `{text(inner)}` away from 0, and that changes the answer. Take it "
                "out."
            )
            yield "tiny_number", 1.5, words, text(inner)
        elif name == "clip" and inner is _subject(node):
            yield (
                "clipped",
                1.5,
                f"clipping `{text(inner)}` changes the answer when it is large. Take `clip` out.",
                text(inner),
            )
        elif name in ("reshape", "ravel", "flatten", "squeeze"):
            words = f"`{name}` gives `{text(inner)}` the wrong shape. Take it out."
            yield "wrong_shape", 1.7, words, text(inner)
        else:
            words = f"`{name}` is a step too many. Use `{text(inner)}` as it is."
            yield "extra_step", 2 + (len(node.args) > 1), words, text(inner)


def dtypes(node: Any, run: Run) -> Iterator[Option]:
    value = run.first(node)
    if not isinstance(node, ast.Call) or not isinstance(value, np.ndarray):
        return
    if value.dtype.kind in "bi":
        words = (
            f"`{text(node)}` is an array of "
            f"{'integers' if value.dtype.kind == 'i' else 'booleans'}, "
            "which cannot hold the numbers that come later. Make it with `dtype=float`, or "
            "use `.astype(float)`."
        )
        fills = _name(node) in ("full", "full_like")
        new = (
            _called(text(node.func), node, "dtype=float")
            if fills
            else f"{text(node)}.astype(float)"
        )
        yield "integer_truncation", 0.8, words, new
    elif isinstance(run.program.parents[node], ast.Assign) and not value.any():
        words = (
            f"`{text(node)}` holds floats, which cannot be used as positions. Give it `dtype=int`."
        )
        yield "wrong_function", 3, words, f"{text(node)}.astype(int)"


def shapes(node: Any, run: Run) -> Iterator[Option]:
    value, old = run.first(node), text(node)
    match node:
        case ast.Attribute(inner, "T"):
            words = f"`{text(inner)}` should not be transposed. Take out the `.T`."
            yield "transposed", 1, words, text(inner)
        case ast.Subscript(inner, index) if "None" in text(index) or "newaxis" in text(index):
            words = f"`{old}` has an axis too many. Use `{text(inner)}`."
            yield "wrong_shape", 1.7, words, text(inner)
        case ast.Call(ast.Attribute(inner, "reshape")) if getattr(run.first(inner), "ndim", 0) == 2:
            words = (
                "`reshape` keeps the entries in their order. To swap rows and columns, use `.T`."
            )
            yield "wrong_function", 1, words, f"{atom(inner)}.T"
        case ast.BinOp(left, ast.MatMult(), right):
            for a, b in _products(left, right):
                words = f"`{old}` pairs up the wrong sizes. It should be `{a} @ {b}`."
                yield "transposed", 2.3, words, f"{a} @ {b}"
    if not isinstance(value, np.ndarray) or value.size > 25_000:
        return
    whole = isinstance(run.program.parents[node], ast.Return | ast.Assign | ast.Tuple)
    if (
        value.ndim == 2
        and getattr(node, "attr", "") != "T"
        and getattr(run.program.parents[node], "attr", "") != "shape"
    ):
        words = f"`{old}` is the wrong way round here. Transpose it, with `.T`."
        yield "transposed", 1.7 if whole else 1.1, words, f"{atom(node)}.T"
    if value.ndim > 1:
        words = f"`{old}` has shape {value.shape} here, and needs to be flat. Use `.ravel()`."
        yield "wrong_shape", 2.5, words, f"{atom(node)}.ravel()"
    if value.ndim == 1 and value.size < 1000:
        words = f"`{old}` is flat, and needs to be a column here. Use `[:, None]`."
        yield "wrong_shape", 2.5, words, f"{atom(node)}[:, None]"
    if isinstance(node, ast.Name | ast.Subscript) and isinstance(
        run.program.parents[node], ast.Assign | ast.Tuple | ast.Call
    ):
        words = (
            f"`{old}` is the same array, not a copy, so a later change affects both. Use `.copy()`."
        )
        yield "missing_copy", 0.8, words, f"{old}.copy()"


def _products(left: Any, right: Any) -> list[tuple[str, str]]:
    a, b = (
        atom(each.value if getattr(each, "attr", "") == "T" else each) for each in (left, right)
    )
    return [(f"{a}.T", b), (a, f"{b}.T"), (f"{b}.T", a), (b, f"{a}.T"), (b, a), (a, b)]


def sizes(node: Any, run: Run) -> Iterator[Option]:
    match node:
        case ast.Call(ast.Name("len"), [array]) | ast.Attribute(array, "size" | "shape"):
            pass
        case ast.Subscript(ast.Attribute(array, "shape")):
            pass
        case ast.Constant(int(value)) if value > 1:
            for name in run.program.arguments:
                for new in (f"len({name})", f"{name}.shape[1]"):
                    words = f"`{value}` suits only one size of input. Use `{new}`."
                    yield "wrong_number", 3, words, new
            return
        case _:
            return
    meanings = {
        "len({})": "the number of rows",
        "{}.shape[-1]": "the size of the last axis",
        "{}.shape[1]": "the number of columns",
        "{}.size": "the number of entries",
        "{}.shape": "the whole shape",
    }
    for form, meaning in meanings.items():
        new = form.format(atom(array))
        words = f"`{text(node)}` is the wrong size. You want {meaning}, `{new}`."
        yield "wrong_size", 1.4, words, new


def call_syntax(node: Any, run: Run) -> Iterator[Option]:
    old = text(node)
    match node:
        case ast.Attribute() | ast.Name() if callable(run.first(node)):
            words = f"`{old}` is never called. Put brackets after it: `{old}()`."
            yield "call_syntax", 0.5, words, f"{old}()"
        case ast.Call(function, arguments) if not callable(run.first(function)):
            inside = ", ".join(map(text, arguments))
            if run.first(function) is ...:
                return
            start = (
                f"`{text(function)}` is not a function, so it cannot be followed by round brackets."
            )
            if arguments:
                words = f"{start} Index it with square ones."
                yield "call_syntax", 0.6, words, f"{atom(function)}[{inside}]"
                words = f"{start} To multiply, write `*`."
                yield "call_syntax", 0.7, words, f"{atom(function)} * ({inside})"
            else:
                yield "call_syntax", 0.5, f"{start} Take them off.", text(function)
        case ast.Call(function, [*first, rows, columns], keywords) if run.first(node) is ...:
            shape = f"({text(rows)}, {text(columns)})"
            new = f"{text(function)}({', '.join([*map(text, first), shape, *map(text, keywords)])})"
            yield "call_syntax", 1, f"`{text(function)}` takes these as one tuple, `{shape}`.", new
        case ast.Call(ast.Attribute() as function, [shape], []) if isinstance(
            run.first(shape), tuple
        ):
            words = (
                f"`{text(function)}` takes the sizes one by one, not as a tuple. Put `*` before "
                f"`{text(shape)}`."
            )
            yield "call_syntax", 1, words, f"{text(function)}(*{text(shape)})"
            words = f"`{text(function)}` does not take the shape first. Write `size={text(shape)}`."
            yield "call_syntax", 1, words, f"{text(function)}(size={text(shape)})"
    if isinstance(run.first(node), tuple) and isinstance(node, ast.Call | ast.Name):
        for at in range(min(len(run.first(node)), 3)):
            words = (
                f"`{old}` is a tuple, and you want only one of its items. Put `[{at}]` after it."
            )
            yield "wrong_layout", 2, words, f"{old}[{at}]"
    loop = run.program.parents[node]
    if isinstance(loop, ast.For | ast.comprehension) and loop.iter is node:
        for new, why in (
            (f"range({old})", "is a number, and a loop needs a range"),
            (f"range(len({old}))", "gives the items, and your loop wants their positions"),
            (f"enumerate({old})", "gives the items without their positions"),
            (f"zip{old}", "does not pair up the items"),
        ):
            if not new.startswith("zip") or isinstance(node, ast.Tuple):
                yield "call_syntax", 1.5, f"`{old}` {why}. Loop over `{new}`.", new
