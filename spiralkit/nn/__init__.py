"""The maths of the course, in NumPy alone.

A good order to read it in: activations, layers, losses, network, optimizers, training.
Every array holds one example a row.
"""
