import math

import numpy as np

from tests.support.answers import right, wrong

norm = np.linalg.norm

right("gradient_norms")(lambda gradients: np.array([norm(g) for g in gradients]))
right("gradient_norms")(lambda gradients: [math.hypot(*g.flat) for g in gradients])
right("gradient_norms")(lambda gradients: tuple((g * g).sum() ** 0.5 for g in gradients))
wrong("gradient_norms", "sizes_added")(lambda gs: [np.sqrt(g**2).sum() for g in gs])
wrong("gradient_norms", "entries_cancel")(lambda gs: [np.sqrt(g.sum() ** 2) for g in gs])
wrong("gradient_norms", "column_by_column")(lambda gs: [sum(g * g) ** 0.5 for g in gs])
wrong("gradient_norms", "first_only")(lambda gs: [norm(gs[0])])
wrong("gradient_norms")(lambda gs: [norm(g) for g in reversed(gs)])

right("count_dead")(lambda a: int((a == 0).all(axis=0).sum()))
right("count_dead")(lambda a: len([column for column in a.T if max(column) == 0]))
right("count_dead")(lambda a: a.shape[1] - np.count_nonzero(a.mean(axis=0)))
wrong("count_dead", "silent_examples")(lambda a: np.sum(a.max(axis=1) == 0))
wrong("count_dead", "ever_silent")(lambda a: np.sum(a.min(axis=0) == 0))
wrong("count_dead", "not_counted")(lambda a: (a == 0).all(axis=0))

right("clip_gradient")(lambda g, longest: g * longest / max(norm(g), longest))
right("clip_gradient")(lambda g, longest: g / norm(g) * longest if norm(g) > longest else g.copy())
right("clip_gradient")(lambda g, longest: (g * min(1, longest / (norm(g) + 1e-12))).tolist())
wrong("clip_gradient", "each_entry")(lambda g, top: np.maximum(np.minimum(g, top), -top))
wrong("clip_gradient", "always_rescaled")(lambda g, longest: longest * g / norm(g))
wrong("clip_gradient")(lambda g, longest: g / 2 if norm(g) > longest else g)
wrong("clip_gradient", "zero_by_zero")(lambda g, top: min(top, norm(g)) * (g / norm(g)))
wrong("clip_gradient")(lambda g, longest: g * longest / norm(g) if norm(g) > 1 else g)
wrong("clip_gradient")(lambda g, longest: g * longest / norm(g) if np.sum(g**2) > longest else g)


@wrong("clip_gradient", "whole_numbers")
def into_a_copy(gradient, longest):
    clipped = gradient.copy()
    clipped[:] = gradient * longest / max(np.linalg.norm(gradient), longest)
    return clipped
