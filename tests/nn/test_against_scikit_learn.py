"""From the same weights and the same batches, scikit-learn must arrive where we do."""

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

import spiralkit as sk

OPTIMIZERS = {
    "sgd": (lambda: sk.SGD(0.1), {"solver": "sgd", "momentum": 0}),
    "momentum": (lambda: sk.SGD(0.1, 0.9), {"solver": "sgd", "nesterovs_momentum": False}),
    # scikit-learn adds epsilon before correcting the average, so compare with next to none.
    "adam": (lambda: sk.Adam(0.1), {"solver": "adam", "epsilon": 1e-30}),
}


@pytest.mark.parametrize(("activation", "classes"), [("tanh", 3), ("relu", 3), ("sigmoid", 2)])
@pytest.mark.parametrize("name", OPTIMIZERS)
def test_twenty_steps_agree(name, activation, classes):
    data = sk.datasets.spiral(classes, points=10)
    make, settings = OPTIMIZERS[name]
    outputs, loss = (1, "binary_cross_entropy") if classes == 2 else (3, "softmax_cross_entropy")
    net, optimizer, l2 = sk.mlp([2, 5, 4, outputs], activation), make(), 0.01
    optimizer.epsilon = 1e-30
    oracle = MLPClassifier(
        (5, 4),
        activation=activation.replace("sigmoid", "logistic"),
        alpha=l2 * len(data),
        learning_rate_init=0.1,
        shuffle=False,
        **settings,
    )
    oracle.partial_fit(data.x, data.y, classes=range(classes))  # Makes its arrays.
    del oracle._optimizer
    for theirs, ours in zip(oracle.coefs_ + oracle.intercepts_, net.weights + net.biases):
        theirs[:] = ours

    sk.Trainer(net, data, optimizer=optimizer, loss=loss, batch_size=None, l2=l2).fit(20)
    for _ in range(20):
        oracle.partial_fit(data.x, data.y)

    for theirs, ours in zip(oracle.coefs_ + oracle.intercepts_, net.weights + net.biases):
        np.testing.assert_allclose(ours, theirs, atol=1e-9)
    np.testing.assert_allclose(
        net.probabilities(data.x), oracle.predict_proba(data.x)[:, -outputs:]
    )
    np.testing.assert_array_equal(net.predict(data.x), oracle.predict(data.x))
