"""Reads log likelihoods, a row for each draw, and prints ArviZ's PSIS-LOO of them: arviz.json."""
import json
import sys

import arviz
import numpy

rows = numpy.array([json.load(sys.stdin)])
data = arviz.from_dict(posterior={"unused": rows[..., 0]}, log_likelihood={"y": rows})
result = arviz.loo(data, pointwise=True, reff=1)
print(json.dumps({"arviz": arviz.__version__, "elpd": result.loo_i.values.tolist(), "paretoK": result.pareto_k.values.tolist()}))
