"""Makes the weights that guess a request, from each language's `requests.txt`: python -m benchmarks.train_guesses

`python -m tests.support.wishes` measures what comes of them.
"""

import json

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression

from benchmarks.guess_examples import digest, examples
from benchmarks.scale import BRIEFLY, scaled
from ketchup_pbem.incoming.guessing.classifier import BUCKETS, WEIGHTS, features

SEED = 0


def model(strength):
    return LogisticRegression(C=strength, max_iter=300, class_weight="balanced", random_state=SEED)


def main():
    texts, labels, codes = map(np.array, zip(*list(examples())[:: scaled(1, 40)], strict=True))
    found = [sorted(features(text)) for text in texts]
    starts = np.cumsum([0, *map(len, found)])
    present = csr_matrix((np.ones(starts[-1]), np.concatenate(found), starts), shape=(len(texts), BUCKETS))
    weighting = TfidfTransformer().fit(present)
    inputs = weighting.transform(present)
    by_label, by_language = model(30).fit(inputs, labels), model(30).fit(inputs, codes)
    # The rarity is multiplied into the weights here, so that the reader only has to add rows up.
    rarity = np.round(weighting.idf_ * 127 / weighting.idf_.max())
    weights = np.vstack([by_label.coef_, by_language.coef_]) * rarity
    scales = np.abs(weights).max(axis=1) / 127
    head = {
        "examples": digest(),
        "labels": by_label.classes_.tolist(),
        "languages": by_language.classes_.tolist(),
        "scales": scales.round(5).tolist(),
        "biases": np.concatenate([by_label.intercept_, by_language.intercept_]).round(4).tolist(),
    }
    rows = np.vstack([rarity, np.round(weights / scales[:, None])]).T.astype(np.int8)
    if not BRIEFLY:
        WEIGHTS.write_bytes(json.dumps(head).encode() + b"\n" + rows.tobytes())


if __name__ == "__main__":
    main()
