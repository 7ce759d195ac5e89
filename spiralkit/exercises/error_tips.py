"""What Python's and NumPy's error messages mean, for those that tell a beginner little."""

import re

TIPS = {
    r"'Tensor'|Tensor\.\w+\(\) got an unexpected": (
        "NumPy's functions do not take tensors. A tensor has arithmetic, such as `t ** 0.5`, and "
        "its own `exp`, `log`, `tanh`, `relu`, `sum`, `mean`, `reshape` and `swapaxes`. "
        "`t.data` is its plain array, through which no gradient flows."
    ),
    r"bitwise_xor|for \^": "Python writes a power with `**`, and not with `^`.",
    r"bitwise_(and|or)": (
        "Python does `&` and `|` before it compares, so give each comparison its own brackets: "
        "`(a > 0) & (b == 1)`."
    ),
    r"builtin_function_or_method|'method'": (
        "A call is missing its brackets. Write `x.mean()`, not `x.mean`."
    ),
    r"name 'np' is not defined": "Run the lesson's first cells, which import NumPy.",
    r"name '\w+' is not defined": "Check its spelling, and that it is set or imported before this.",
    r"cannot access local variable": "Give it a value inside the function, before this line runs.",
    r"truth value of an array": (
        "`if`, `and`, `or`, `max` and `min` make one decision, but an array needs one for each "
        "entry. Use `np.where`, `&`, `|` or `np.maximum`, or ask `.all()` or `.any()`."
    ),
    r"arrays can be converted to Python scalars": (
        "Something here takes one number and was given an array. `math` functions, `int` and "
        "`float` are like that; NumPy's functions take whole arrays."
    ),
    r"could not be broadcast together": (
        "Arithmetic lines shapes up from the right, and each pair of sizes must match or be 1."
    ),
    r"mismatch in its core dimension|not aligned": (
        "`a @ b` needs as many columns in `a` as there are rows in `b`."
    ),
    r"Cannot cast ufunc": (
        "`+=`, `-=`, `*=` and `/=` write into the array, and one of integers cannot hold "
        "fractions. Write `a = a / b` in place of `a /= b`, which makes a new array."
    ),
    r"Cannot interpret '\d+' as a data type": "A shape is one tuple: `np.zeros((rows, columns))`.",
    r"'(numpy\.)?float\d*' object cannot be interpreted as an integer|slice indices must be": (
        "A count or a position must be an integer. `/` always gives a float; `//` does not."
    ),
    r"'list' object has no attribute|for .*: 'list' and|multiply sequence by non-int": (
        "That is a Python list, which has no array arithmetic. `np.array(...)` converts one."
    ),
    r"inhomogeneous shape": (
        "Arrays of different shapes cannot make one array. Take them in a loop."
    ),
    r"'Generator' object has no|RandomState' object has no": (
        "`rng.random`, `rng.normal`, `rng.permutation` and `rng.choice` work with any generator."
    ),
}


def tip_for(message: str) -> str:
    return next((tip for clue, tip in TIPS.items() if re.search(clue, message)), "")
