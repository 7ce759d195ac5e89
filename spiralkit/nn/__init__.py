"""The maths of the course, in NumPy alone.

Read these six, in this order: activations, layers, losses, network, optimizers, training.
Then initializers and gradcheck. The rest prepares the data (inputs, targets) and keeps score
(history, referee). Every array holds one example a row.
"""
