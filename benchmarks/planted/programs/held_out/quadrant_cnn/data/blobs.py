import numpy as np


def make_blobs(count, side, channels, seed):
    """Noisy images with one bright quadrant, whose number is the label."""
    rng = np.random.RandomState(seed)
    images = rng.normal(0.0, 0.2, size=(count, side, side, channels)).astype(np.float32)
    labels = np.arange(count) % 4
    half = side // 2
    for i, label in enumerate(labels):
        top, left = half * (label // 2), half * (label % 2)
        images[i, top : top + half, left : left + half] += 1.0
    return images, np.eye(4, dtype=np.float32)[labels]
