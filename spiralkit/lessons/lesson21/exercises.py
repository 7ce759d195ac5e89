"""Lesson 21: examples from text, embeddings, and sampling."""

from typing import Any

import numpy as np

from spiralkit.arguments import Array
from spiralkit.exercises.worksheet import Worksheet
from spiralkit.nn.autograd import Tensor

sheet = Worksheet(21)

BEAT_COUNTING = sheet.goal("beat_counting", "beat counting, with a validation loss below 2.05.")


@sheet.exercise(
    cases=[
        {"names": ["jo"], "size": 1},
        {"names": ["eva"], "size": 2},
        {"names": ["anna", "al"], "size": 3},
    ],
    parts=["contexts", "targets"],
    hints=[
        'Pad each name first. With a size of 2, "eva" becomes "..eva.", and `"." * 2` is "..".',
        "Slide a window along the padded name. `text[i : i + size]` is the window that starts at "
        "`i`. Which character comes straight after it?",
        "A name of 3 letters gives 4 examples, since the stop has to be predicted too. Append to "
        "the same two lists for every name.",
    ],
)
def letter_examples(names: list[str], size: int) -> tuple[list[str], list[str]]:
    """Cut a list of names into examples. Return two lists of strings: contexts and targets.

    Each context is `size` characters long, and its target is the character that comes next.
    Full stops fill the context before a name begins, and one full stop ends the name.
    Keep the examples in order.
    """
    contexts, targets = [], []
    for name in names:
        text = "." * size + name + "."
        for i in range(len(name) + 1):
            contexts.append(text[i : i + size])
            targets.append(text[i + size])
    return contexts, targets


letter_examples.wrong_edit(
    "never_stops",
    "The last example of each name is missing: the one whose target is the full stop. Without "
    "it, the model never learns when to end a name.",
    {"len(name) + 1": "len(name)"},
)
letter_examples.wrong_edit(
    "no_start",
    "Your first context already holds letters, so the model never learns how a name begins. Put "
    "`size` full stops in front.",
    {'"." * size + ': "", "len(name) + 1": "len(text) - size"},
)
letter_examples.wrong_edit(
    "one_stop_in_front",
    "You put one full stop in front. The first context must be nothing but stops, so it takes "
    "`size` of them.",
    {'"." * size': '"."', "len(name) + 1": "len(text) - size"},
)
letter_examples.wrong_edit(
    "many_stops_behind",
    "You put `size` full stops after the name. One is enough: after that, the name is over.",
    {'name + "."': 'name + "." * size', "len(name) + 1": "len(name) + size"},
)
letter_examples.wrong_edit(
    "target_in_context",
    "Each target is the last character of its own context, so there is nothing to predict. Take "
    "the character after the window.",
    {"text[i + size]": "text[i + size - 1]"},
)
letter_examples.wrong_edit(
    "target_second",
    "Your target is one place after the window's start. It should be one place after its end.",
    {"text[i + size]": "text[i + 1]"},
)
letter_examples.wrong_edit(
    "last_name_only",
    "Only the last name is left. Make the two empty lists once, before the loop over the names.",
    {"in names": "in names[-1:]"},
)
letter_examples.wrong_edit(
    "first_name_only",
    "Only the first name is there. Is your `return` inside the loop?",
    {"in names": "in names[:1]"},
)
letter_examples.wrong_edit(
    "context_grows",
    "Your contexts get longer and longer. Each must be `size` characters, so drop the oldest as "
    "you add the newest.",
    {"text[i : i + size]": "text[: i + size]"},
)
letter_examples.wrong_edit(
    "split_into_letters",
    "Your contexts have come apart into letters, which is what `+=` does to a string that is "
    "added to a list. Use `append`.",
    {"contexts.append": "contexts.extend"},
)
letter_examples.wrong_edit(
    "contexts_as_lists",
    'Each context is a list of letters, and should be one string. `"".join(letters)` makes one.',
    {"text[i : i + size]": "list(text[i : i + size])"},
)
letter_examples.remind(
    r"string index out of range",
    "The last target is the closing full stop, so a name gives `len(name) + 1` examples.",
)

TABLE = [[0, 0.1], [0.5, -1], [2, 0.3], [-0.4, 0.8]]


@sheet.exercise(
    cases=[
        {"table": Tensor(TABLE), "contexts": np.array([[2, 1]])},
        {"table": Tensor(TABLE), "contexts": np.array([[0, 0, 1], [3, 1, 3]])},
        {
            "table": Tensor(np.arange(15).reshape(5, 3) / 10),
            "contexts": np.array([[4, 0], [1, 1], [2, 4], [0, 3]]),
        },
    ],
    hints=[
        "A tensor can be indexed as an array can. Try indexing the table with the whole of "
        "`contexts`, and print the shape of what you get.",
        "That shape is (examples, letters, numbers). `reshape` can merge the last two axes, and a "
        "size of -1 means 'whatever is left'.",
    ],
)
def embed(table: Tensor, contexts: Array) -> Tensor:
    """Look up every letter, and lay each context's embeddings end to end in one row.

    table is a Tensor with one row for each letter. contexts is an array of letter numbers, with
    one example a row. Return a Tensor with one example a row.
    """
    return table[contexts].reshape(len(contexts), -1)


embed.wrong_edit(
    "not_joined",
    "Those are the right embeddings, but there are three axes. A dense layer wants one flat row "
    "for each example, so reshape them.",
    {".reshape(len(contexts), -1)": ""},
)
embed.wrong_edit(
    "off_the_tensor",
    "The numbers are right, but they have lost their link to `table`, so no gradient can reach it "
    "and the embeddings would never learn. Index the tensor itself, and not its `.data`.",
    {"table[": "table.data["},
)
embed.wrong_edit(
    "added_up",
    "You added a context's embeddings together, which forgets their order: 'an' would look just "
    "like 'na'. Lay them end to end.",
    {".reshape(len(contexts), -1)": ".sum(axis=1)"},
)
embed.wrong_edit(
    "row_for_each_letter",
    "You have a row for each letter. All the letters of one example belong in the same row.",
    {"len(contexts), -1": "contexts.size, -1"},
)
embed.wrong_edit(
    "all_in_one_row",
    "All the examples have run together. Keep one row for each: `len(contexts)` rows.",
    {"len(contexts), -1": "1, -1"},
    {"len(contexts), -1": "-1"},
)
embed.wrong_edit(
    "counts_from_one",
    "Every letter got the row before its own. The stop is number 0 and has row 0, so there is "
    "nothing to take off.",
    {"[contexts]": "[contexts - 1]"},
)
embed.remind(
    r"not plain numbers|'Tensor'",
    "There is no need to join rows yourself. Index the table with the whole of `contexts`, and "
    "`reshape` what you get.",
)


def dart_case(logits: Any, temperature: float, darts: list[float]) -> dict[str, Any]:
    """The same logits for each dart, unless there is a row for each."""
    rows = np.broadcast_to(logits, (len(darts), np.shape(logits)[-1])).astype(float)
    return {"logits": rows, "temperature": temperature, "darts": np.array(darts)}


@sheet.exercise(
    cases=[
        dart_case(np.log([6, 3, 1]), 1.0, [0.2, 0.75, 0.95, 0.55]),
        dart_case(np.log([6, 3, 1]), 0.5, [0.75, 0.95, 0.99, 0.4, 0.8]),
        dart_case([[0, 2, -1, 1], [3, 0, 0, 2], [-1, 0, 1, 4]], 2.0, [0.15, 0.7, 0.2]),
        dart_case([[9, 9.01, 2], [-9, -2, -2.01]], 0.01, [0.5, 0.9]),
    ],
    hints=[
        "There are three stages: divide by the temperature, take each row's softmax, and see "
        "where the dart lands. A loop over the rows is fine.",
        "`np.cumsum` gives the right-hand edge of each letter's stretch. For a whole table, give "
        "it `axis=1`.",
        "A dart that has passed no edge is in letter 0, and one that has passed two is in letter "
        "2. So count the edges that are less than the dart.",
    ],
)
def pick_letters(logits: Array, temperature: float, darts: Array) -> Array:
    """Sample one letter for each row of logits. Return an array of the letters' numbers.

    logits is a plain array, with one column for each letter. darts has a number from 0 to 1 for
    each row. The temperature may be tiny, so write the softmax so that it cannot overflow.
    """
    scaled = logits / temperature
    powers = np.exp(scaled - scaled.max(axis=1, keepdims=True))
    probs = powers / powers.sum(axis=1, keepdims=True)
    edges = np.cumsum(probs, axis=1)
    return (edges < darts[:, None]).sum(axis=1)


pick_letters.wrong_edit(
    "no_temperature",
    "Divide the logits by the temperature, before the softmax. "
    "Scaling the probabilities afterwards does not do the same job.",
    {" / temperature": ""},
)
pick_letters.wrong_edit(
    "temperature_multiplied",
    "You multiplied by the temperature, so hot and cold have changed places. Divide.",
    {"/ temperature": "* temperature"},
)
pick_letters.wrong_edit(
    "temperature_too_late",
    "You divided the probabilities by the temperature, so they no longer add up to 1. Divide the "
    "logits.",
    {" / temperature": "", "(probs,": "(probs / temperature,"},
)
pick_letters.wrong_edit(
    "always_the_favourite",
    "You always pick the likeliest letter, so every name would be the same. Let the dart decide.",
    {"(edges < darts[:, None]).sum": "probs.argmax"},
)
pick_letters.wrong_edit(
    "no_running_total",
    "You compared the dart with each probability by itself. The stretches lie end to end, so "
    "their edges are the running total.",
    {"np.cumsum(probs, axis=1)": "probs"},
)
pick_letters.wrong_edit(
    "edges_ahead",
    "You counted the edges that lie beyond the dart. Count the ones that it has passed.",
    {"edges <": "edges >"},
)
pick_letters.wrong_edit(
    "overflows",
    "At a low temperature the logits grow huge, and `np.exp` overflows. Take each row's largest "
    "off first, as in lesson 10.",
    {" - scaled.max(axis=1, keepdims=True)": ""},
)
pick_letters.wrong_edit(
    "one_largest",
    "You took off the largest logit of all, so a row of low ones becomes 0 divided by 0. Take off "
    "each row's own largest.",
    {"max(axis=1, keepdims=True)": "max()"},
)
pick_letters.wrong_edit(
    "nearest_edge",
    "You picked the edge that is nearest to the dart, even if the dart has passed it. The dart "
    "belongs to the first edge that lies beyond it.",
    {"(edges < darts[:, None]).sum": "np.abs(edges - darts[:, None]).argmin"},
)
pick_letters.wrong_edit(
    "no_softmax",
    "Logits are not probabilities. Take the softmax before you add them up.",
    {"(probs,": "(scaled,"},
)
pick_letters.wrong_edit(
    "last_edge_wins",
    "You always pick the last letter, whose edge is beyond every dart. Stop at the first edge "
    "that is beyond it.",
    {"(edges < darts[:, None]).sum(axis=1)": "np.full(len(darts), edges.shape[1] - 1)"},
)
pick_letters.wrong_edit(
    "not_divided_by_total",
    "Your stretches do not add up to 1. Divide the powers by their row's total, to finish the "
    "softmax.",
    {"(probs,": "(powers,"},
)

sheet.question(
    "loss_of_zero",
    "Could a large enough network get the validation loss on the names down to 0?",
    right=(
        "No, because the same start can go on in several ways.",
        "After 'mar' come mary, mark and maria. No model can give all of those letters a "
        "probability of 1. Some of the surprise is in the names themselves.",
    ),
    wrong=[
        (
            "Yes, if its context is as long as the longest name.",
            "Even then it has to guess the first letter, with nothing at all to go on.",
        ),
        (
            "Yes, if the temperature is turned right down.",
            "The temperature only affects sampling. And being sure of the wrong letter is costly.",
        ),
        (
            "No, because gradient descent always gets stuck on the way.",
            "It may do. But even the best weights that there are would leave a loss well above 0.",
        ),
    ],
)

sheet.question(
    "letters_as_amounts",
    "Why not skip embeddings, and feed in each letter's number: 1 for a, 2 for b, and so on?",
    right=(
        "It would make b lie between a and c, which means nothing.",
        "A weighted sum treats its input as an amount. Alphabetical order says nothing of how a "
        "letter behaves, so we let the network choose each letter's numbers for itself.",
    ),
    wrong=[
        (
            "A network cannot take whole numbers as its inputs.",
            "It can multiply 2 by a weight as well as it can 2.5. What would the 2 mean?",
        ),
        (
            "No gradient could reach the first layer's weights from the loss.",
            "Their gradient is the input times `dz`, as ever. It would learn, only badly.",
        ),
        (
            "The network would need many more parameters that way.",
            "It would need fewer: no table, and one input for each letter of context.",
        ),
    ],
)

sheet.question(
    "cooler_names",
    "You lower the temperature from 1 to 0.5, and the names look more real. What changed?",
    right=(
        "The letters that were likeliest get picked even more often.",
        "Dividing by 0.5 doubles the gaps between the logits. The model knows no more than it "
        "did. It only takes fewer risks, and so it repeats itself more.",
    ),
    wrong=[
        (
            "The weights settled down, so the model knows the names better.",
            "Sampling never touches the weights. The logits are just what they were.",
        ),
        (
            "A different letter is now the likeliest in some contexts.",
            "Dividing every logit by the same positive number keeps them in the same order.",
        ),
        (
            "The model looks further back along the name.",
            "That is the context, which is fixed when the network is built.",
        ),
    ],
)
