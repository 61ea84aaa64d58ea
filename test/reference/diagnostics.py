"""Writes diagnostics.json from ArviZ: python diagnostics.py > diagnostics.json"""
import json

import arviz
import numpy

rng = numpy.random.default_rng(1)


def autoregressive(chains, length, phi):
    draws = rng.normal(size=(chains, length))
    for t in range(1, length):
        draws[:, t] += phi * draws[:, t - 1]
    return draws


cases = {
    "independent": autoregressive(4, 100, 0),
    "correlated, of odd length": autoregressive(4, 151, 0.8),
    "antithetic": autoregressive(2, 200, -0.5),
    "apart, and long": autoregressive(2, 400, 0.5) + [[0], [3]],
    "unequal in spread": autoregressive(4, 100, 0.2) * [[1], [1], [1], [4]],
    "heavy-tailed": rng.standard_cauchy(size=(4, 100)),
    "tied": numpy.round(autoregressive(4, 100, 0.6)),
}
rows = []
for name, draws in cases.items():
    draws = numpy.round(draws, 4)
    rows.append({
        "name": name,
        "rhat": float(arviz.rhat(draws)),
        "bulkEss": float(arviz.ess(draws, method="bulk")),
        "tailEss": float(arviz.ess(draws, method="tail", prob=(0.05, 0.95))),
        "mcse": float(arviz.mcse(draws, method="mean")),
        "chains": draws.tolist(),
    })
print('{"source": "ArviZ %s", "cases": [\n%s\n]}' % (arviz.__version__, ",\n".join(map(json.dumps, rows))))
